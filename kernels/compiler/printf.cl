// utests/compiler/printf.rs defines, for `print`:
//   ARGUMENTS  the format and its values: "%d\n", INT_MIN * one
// The harness repeats a block marked `each part` for each case that shares the kernel, with PART as its number.

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// template: print
// `one` is 1, and keeps the arguments from being known to the compiler.
kernel void print(int one, uint part) {
    // each part
    if (part == PART)
        printf(ARGUMENTS);
    // end part
}

// template: returns_zero
kernel void returns_zero(global int *out) {
    out[0] = printf("text\n");
    out[1] = printf("%d\n", 12345);
}

// template: excess_arguments
kernel void excess_arguments(global int *out) {
    int evaluated = 0;
    printf("%d\n", 1, evaluated += 5);
    out[0] = evaluated;
}

// template: in_sequence say
void say(uint number) {
    if (number & 1)
        printf("odd %u;", number);
    else
        printf("even %u;", number);
}

kernel void in_sequence(uint count) {
    for (uint number = 0; number < count; number++)
        say(number);
    printf("\n");
}

// template: some_items
kernel void some_items(global const uint *counts) {
    uint item = get_global_id(0);
    for (uint n = 0; n < counts[item]; n++)
        printf("%c", '0' + item);
}
