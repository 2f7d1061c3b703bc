// Without optimisation, local variables that a kernel never uses stay in it, and must not disturb its arguments.
//
// Spec: OpenCL C, Address Space Qualifiers

/*!
[config]
kernel_name: unused_locals
build_options: -cl-opt-disable

[test]
name: unoptimised
arg_out: 0 buffer int[1] 7
!*/

kernel void unused_locals(global int *out) {
    local int array[4];
    local int scalar;
    *out = 7;
}
