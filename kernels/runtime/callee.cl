constant int callee_table[2] = {1000, 2000};

int callee(int x) {
    return FACTOR * x;
}
