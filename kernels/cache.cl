// The values depend on all that a cache has to tell apart: the text, a macro from the options, an included file, the
// language version, and the shape of the launch. The tests edit the text at SOURCE_NUMBER.
#include "included.h"

constant uint weights[] = {SOURCE_NUMBER, OPTION_NUMBER, INCLUDED_NUMBER, __OPENCL_C_VERSION__};

uint mixed(uint seed) {
    for (int i = 0; i < 4; i++)
        seed = seed * 31 + weights[i];
    return seed;
}

kernel void from_ids(global uint *values) {
    values[get_global_id(0) - get_global_offset(0)] = mixed(get_global_id(0) * 1000 + get_local_id(0));
}

// Each work-item takes the value of the last one of its work-group.
kernel void from_last_item(global uint *values) {
    local uint last;
    if (get_local_id(0) == get_local_size(0) - 1)
        last = get_global_id(0) * 1000 + get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0) - get_global_offset(0)] = mixed(last);
}
