// Launch { global: [64], local: [64], offset: [0] }
// Options: -cl-std=CL1.2 -cl-opt-disable
typedef struct __attribute__((packed)) { uint m0[4]; uint m1; ushort m2; ulong m3; } S0;
typedef struct __attribute__((packed)) { ushort m4[4]; S0 m5; } S1;
kernel void generated(global const uint *in0, uint arg0, global const S1 *in1, global uint *out0, global uint *out1) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    uint size = get_local_size(0);
    local S1 tile0[64];
    uint v0 = (uint)in1[gid].m5.m2 * (uint)in1[gid].m4[0];
    uint v1 = v0 << 6u;
    S0 s0 = in1[gid - lid + (lid ^ 1u) % size].m5;
    S0 s1 = s0;
    tile0[lid] = in1[gid];
    atomic_add(&out0[(uint)get_local_id(0) % 4], s1.m1 + (uint)tile0[lid].m5.m3);
    if (in0[gid] < 100u) {
        atomic_add(&out0[2], (uint)in1[gid].m4[arg0 % 4] << 7u);
        out1[gid] = (out1[gid] * 5u) + (uint)s0.m2;
        tile0[lid].m5.m3 = (uint)tile0[lid].m5.m3 + ((uint)s1.m3 + 2u);
    } else {
        tile0[lid] = in1[gid];
        atomic_add(&out0[(uint)get_global_id(0) % 4], (uint)get_global_id(0) | lid);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    tile0[lid].m5 = tile0[lid].m5;
    out1[gid] = (((((((((((((((((((((out1[gid] * 3u) + v0) * 3u) + v1) * 3u) + (uint)s0.m3) * 3u) + s0.m0[(uint)get_local_id(0) % 4]) * 3u) + (uint)s0.m2) * 3u) + s1.m0[v1 % 4]) * 3u) + (uint)s1.m3) * 3u) + s1.m1) * 3u) + tile0[lid].m5.m1) * 3u) + (uint)tile0[lid].m4[1]) * 3u) + (uint)tile0[lid].m4[1];
}
