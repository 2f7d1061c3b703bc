// Kernels that are bound by arithmetic.
//
// utests/bench/math.rs defines:
//   CALL  an expression of x, and for integers of y too: sin(x)

// template: sum_of_calls
kernel void sum_of_calls(global const float *starts, global float *sums, float stride, uint trips) {
    float x = starts[get_global_id(0)], sum = 0;
    for (uint trip = 0; trip < trips; trip++) {
        sum += CALL;
        x += stride;
    }
    sums[get_global_id(0)] = sum;
}

// template: chain_of_calls
kernel void chain_of_calls(global const uint *starts, global uint *ends, uint trips) {
    uint start = starts[get_global_id(0)], x = start;
    for (uint trip = 0; trip < trips; trip++) {
        uint y = start ^ trip;
        x = CALL;
    }
    ends[get_global_id(0)] = x;
}
