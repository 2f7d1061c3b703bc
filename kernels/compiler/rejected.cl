// utests/compiler/rejected.rs defines:
//   STATEMENT  first a legal statement, then an illegal one that is nearly the same, such as a store to fixed[0]

// template: rejected callee
void callee(global uint *word) {}

kernel void rejected(global uint *out, constant uint *fixed, local uint *shared) {
    uint4 vector = vload4(0, out);
    STATEMENT;
    out[0] = vector.x;
}
