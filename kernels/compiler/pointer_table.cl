// A snippet in a program of its own, as addresses in an initialiser bring some compilers down.
constant uint numbers[] = {11, 22, 33};
constant uint single = 44;
constant uint *constant pointers[] = {numbers + 2, &single, numbers};

kernel void of_pointers(ARGUMENTS) {
    RESULT = *pointers[B % 3] + A;
}
