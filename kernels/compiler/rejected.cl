// template: rejected callee
void callee(global uint *word) {}

kernel void rejected(global uint *out, constant uint *fixed, local uint *shared) {
    uint4 vector = vload4(0, out);
    STATEMENT;
    out[0] = vector.x;
}
