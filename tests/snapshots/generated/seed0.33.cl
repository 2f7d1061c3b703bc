// Launch { global: [10], local: [5], offset: [0] }
// Options: -cl-std=CL3.0
typedef struct { uint m0[3]; ushort m1; ushort m2; } S0;
typedef struct { S0 m3; uchar m4; uint m5; ulong m6[3]; uchar filler[16]; } S1;
S1 f0(S0 *p0, S0 s0, S1 s1, uint arg1, global uint *out0) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    uint v0 = lid % ((uint)s1.m4 | 1u);
    S0 s2 = (*p0);
    out0[gid] = (out0[gid] * 5u) + ((uint)s0.m2 % (v0 | 1u));
    out0[gid] = (((((((((((((((((((((((((out0[gid] * 3u) + (*p0).m0[0]) * 3u) + (*p0).m0[0]) * 3u) + (uint)(*p0).m1) * 3u) + (uint)s0.m2) * 3u) + s0.m0[2]) * 3u) + (uint)s0.m1) * 3u) + (uint)s1.m3.m1) * 3u) + (uint)s1.m6[arg1 % 3]) * 3u) + (uint)s1.m3.m1) * 3u) + v0) * 3u) + (uint)s2.m1) * 3u) + s2.m0[2]) * 3u) + (uint)s2.m2;
    return s1;
}
kernel void generated(uint arg0, uint arg1, global const S1 *in0, global uint *out0, S1 arg2, global uint *out1, global S0 *out2) {
    uint gid = get_global_id(0);
    uint v1 = (uint)arg2.m4 & 0xffffffffu;
    uint v2 = v1 << 1u;
    uint v3 = in0[gid].m3.m0[(uint)get_local_id(0) % 3];
    S1 s3 = (S1){{{11, 18, 25}, 32, 39}, 46, 53, {60, 67, 74}};
    S0 s4 = s3.m3;
    v1 = work_group_reduce_add((uint)get_local_id(0) ^ (uint)s3.m4);
    arg2 = f0(&s4, s4, (S1){{{11, 18, 25}, 32, 39}, 46, 53, {60, 67, 74}}, arg1, out0);
    arg2 = f0(&s4, arg2.m3, in0[gid], arg1, out0);
    s3 = f0(&s4, (S0){{11, 18, 25}, 32, 39}, s3, arg1, out0);
    switch (arg0 % 3u) {
    default:
        s3.m3 = arg2.m3;
        break;
    case 0:
        v2 -= (uint)get_global_id(0);
        break;
    }
    out1[gid] = (((((((((((((((((((((((((((((out1[gid] * 3u) + (uint)arg2.m4) * 3u) + (uint)arg2.m3.m1) * 3u) + (uint)arg2.m3.m1) * 3u) + (uint)out2[gid].m1) * 3u) + (uint)out2[gid].m1) * 3u) + (uint)out2[gid].m2) * 3u) + v1) * 3u) + v2) * 3u) + v3) * 3u) + (uint)s3.m3.m2) * 3u) + s3.m5) * 3u) + (uint)s3.m6[2]) * 3u) + (uint)s4.m2) * 3u) + s4.m0[(uint)get_global_id(0) % 3]) * 3u) + (uint)s4.m1;
}
