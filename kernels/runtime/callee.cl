// utests/runtime/link.rs links this with caller.cl, and defines FACTOR as a number.
constant int callee_table[2] = {1000, 2000};

int callee(int x) {
    return FACTOR * x;
}
