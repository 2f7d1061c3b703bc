// A program whose strings must survive, for utests/runtime/programs/sample.rs. It defines:
//   SEED  a number that no other build of this file has

void print_word(int x) {
    printf("%s %d\n", "second", x + SEED);
}

kernel void print_twice(int x) {
    printf("first %d\n", x);
    print_word(x);
}
