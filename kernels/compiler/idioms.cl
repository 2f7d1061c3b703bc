// Each work-item makes a RESULT from the words A and B. utests/compiler/idioms.rs has the same in Rust.
//
// utests/compiler/snippet.rs defines:
//   A_INDEX  get_global_id(0); in a `uniform` case get_group_id(0), so that a work-group shares A

#define ARGUMENTS global uint *out, global const uint2 *in, global uint *work, constant uint *table, local uint *shared
#define A in[A_INDEX].x
#define B in[get_global_id(0)].y
#define RESULT out[get_global_id(0)]

// template: funnel_shift
kernel void funnel_shift(ARGUMENTS) {
    RESULT = A << 5 | B >> 27;
}

// template: variable_rotation
kernel void variable_rotation(ARGUMENTS) {
    uint a = A, count = B;
    RESULT = a >> (count & 31) | a << (-count & 31);
}

// template: byte_swap
kernel void byte_swap(ARGUMENTS) {
    uint a = A;
    RESULT = a << 24 | (a & 0xff00) << 8 | (a >> 8 & 0xff00) | a >> 24;
}

// template: saturating_sum
kernel void saturating_sum(ARGUMENTS) {
    uint a = A, sum = a + B;
    RESULT = sum < a ? UINT_MAX : sum;
}

// template: product_with_negative_zero
kernel void product_with_negative_zero(ARGUMENTS) {
    RESULT = as_uint(as_int(A) * -0.0f);
}
