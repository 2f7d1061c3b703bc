// Each thread builds this with an EXTRA of its own: a number, or a name that makes the build fail.
// With CALLER or CALLEE it is one half of the program, to be linked with the other.
uint extra(void);

#ifndef CALLER
uint extra(void) {
    return EXTRA;
}
#endif

#ifndef CALLEE
kernel void mix_in_extra(global uint *values, uint amount) {
    size_t i = get_global_id(0);
    values[i] = values[i] * 31 + amount + extra();
}
#endif
