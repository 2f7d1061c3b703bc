// utests/compiler/macros.rs defines:
//   T     the type of the values: int
//   LIST  the expressions under test: CHAR_BIT, INT_MAX

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define TEXT(words) #words
#define EXPANDED_TEXT(words) TEXT(words)
// A macro that stands for a digit is shorter than its name.
#define IS_DEFINED(name) (sizeof EXPANDED_TEXT(name) != sizeof #name)

// template: values
kernel void values(global T *out) {
    T list[] = {LIST};
    out[get_global_id(0)] = list[get_global_id(0)];
}
