// Launch { global: [9], local: [9], offset: [0] }
// Options: -cl-std=CL1.2
typedef struct { uint m0; uint m1[3]; ulong m2[4]; uint m3[2]; } S0;
typedef struct { uchar m4; S0 m5; } S1;
kernel void generated(uint arg0, global const S1 *in0, global uint *out0, global uint *out1) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    uint size = get_local_size(0);
    uint v0 = in0[gid].m5.m1[0] + (uint)in0[gid].m5.m2[arg0 % 4];
    uint v1 = out1[gid];
    uint v2 = lid & out1[gid];
    uint v3 = arg0 - size;
    S1 s0 = in0[gid];
    S0 s1 = s0.m5;
    v2 ^= (v2 ^ 2u) + 8u;
    switch (out1[gid] % 4u) {
    case 0:
        v1 -= 0u + 0u;
        break;
    case 1:
        s0.m5 = s0.m5;
        break;
    default:
        s1 = in0[gid].m5;
        break;
    }
    switch ((uint)get_global_id(0) % 4u) {
    case 0:
        out1[gid] += in0[gid - lid + (lid + 2u) % size].m5.m3[(uint)get_global_id(0) % 2];
    default:
        v0 += out1[gid] / (v3 | 1u);
        break;
    case 2:
        switch ((uint)get_local_id(0) % 3u) {
        case 1:
            s0.m5.m3[lid % 2] = ((uint)get_global_id(0) + s1.m1[v3 % 3]) ^ (uint)s1.m2[v0 % 4];
        case 2:
            out0[gid] = (out0[gid] * 5u) + (1u | lid);
            break;
        case 0:
            s1.m1[1] += 11u;
            break;
        }
    }
    out0[gid] = (((((((((((((((((((((out0[gid] * 3u) + out1[gid]) * 3u) + v0) * 3u) + v1) * 3u) + v2) * 3u) + v3) * 3u) + (uint)s0.m4) * 3u) + (uint)s0.m4) * 3u) + (uint)s0.m4) * 3u) + s1.m0) * 3u) + s1.m0) * 3u) + s1.m0;
}
