#include "seven.h"
kernel void included(global uint *out, global const float *in) {
    out[get_global_id(0)] = SEVEN;
}
