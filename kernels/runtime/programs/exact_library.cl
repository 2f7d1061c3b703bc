// utests/runtime/link/options.rs links this with caller.cl. Relaxed arithmetic would lose the NaN.
int callee(int x) {
    float not_a_number = as_float(0x7fc00000 + x);
    return not_a_number != not_a_number ? 321 : 0;
}
