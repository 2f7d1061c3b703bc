// Each work-item makes a RESULT from the words A and B. utests/compiler/arrays.rs has the same in Rust.
//
// utests/compiler/snippet.rs defines:
//   A_INDEX  get_global_id(0); in a `uniform` case get_group_id(0), so that a work-group shares A

#define ARGUMENTS global uint *out, global const uint2 *in, global uint *work, constant uint *table, local uint *shared
#define A in[A_INDEX].x
#define B in[get_global_id(0)].y
#define RESULT out[get_global_id(0)]

// A snippet in a program of its own, as addresses in an initialiser bring some compilers down.
constant uint numbers[] = {11, 22, 33};
constant uint single = 44;
constant uint *constant pointers[] = {numbers + 2, &single, numbers};

kernel void of_pointers(ARGUMENTS) {
    RESULT = *pointers[B % 3] + A;
}
