kernel void print_and_count(global int *count, int label) {
    printf("%d: %d\n", label, (*count)++);
}
