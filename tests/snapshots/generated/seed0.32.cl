// Launch { global: [6], local: [6], offset: [0] }
// Options: -cl-std=CL3.0
typedef struct __attribute__((packed)) { uint m0; uint m1; uint m2[3]; ushort m3; } S0;
S0 f0(uint v0, uint arg0, constant S0 *in1, global uint *out0) {
    uint gid = get_global_id(0);
    S0 s0;
    uint v1 = v0 ^ v0;
    s0 = in1[gid];
    v0 ^= v0 | s0.m1;
    s0 = in1[gid];
    if (s0.m1 & 1u) {
        s0 = in1[gid];
        s0 = in1[gid];
        v1 += 4u + in1[gid].m0;
    }
    out0[gid] = (out0[gid] * 5u) + (v1 >> 5u);
    s0.m3 -= arg0 % 1u;
    out0[gid] = (out0[gid] * 5u) + ((v0 + 1u) + 1u);
    out0[gid] = (((((((((out0[gid] * 3u) + v0) * 3u) + v1) * 3u) + s0.m2[0]) * 3u) + (uint)s0.m3) * 3u) + s0.m0;
    return s0;
}
kernel void generated(global const uint *in0, uint arg0, uint arg1, constant S0 *in1, global uint *out0, global uint *out1, global uint *out2, global uint *lanes) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    local S0 tile0[6];
    lanes[gid] = get_sub_group_id() * 1000 + get_sub_group_local_id();
    uint v2 = in1[gid].m1;
    uint v3 = lid;
    uint v4 = arg1 / (arg0 | 1u);
    S0 s1 = in1[gid];
    S0 s2 = s1;
    tile0[lid] = s2;
    v2 = sub_group_reduce_add(lid & arg1);
    out1[gid] = (out1[gid] * 5u) + (uint)get_global_id(0);
    if (arg1 > v4) return;
    s2.m1 = work_group_any(as_int((uint)((v4 % 3u) > 1u))) != 0;
    out1[gid] = (out1[gid] * 5u) + s2.m1;
    if (in0[gid] < 100u) {
        if ((uint)get_group_id(0) != 2u) {
            if (arg0 < 6u) {
                s2.m2[(uint)get_global_id(0) % 3] = sub_group_scan_exclusive_add((v4 ^ v2) + (0x100u * tile0[lid].m1));
            } else {
                if (arg0 < 6u) {
                    tile0[lid] = s2;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    v2 = sub_group_reduce_add(8u & 1u);
                    return;
                }
                tile0[lid] = f0(0xffffffffu, arg0, in1, out0);
                s2.m0 = sub_group_reduce_min((v2 + (uint)get_local_id(0)) + out2[gid]);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        s2 = f0((uint)get_global_id(0), arg0, in1, out0);
    } else {
        out1[gid] = (out1[gid] * 5u) + (s2.m0 + ((uint)s1.m3 | in1[gid].m2[v2 % 3]));
        barrier(CLK_LOCAL_MEM_FENCE);
        v2 = sub_group_reduce_add(7u % 8u);
        out1[gid] = (out1[gid] * 5u) + v2;
    }
    out1[gid] = (((((((((((((((((((((((((out1[gid] * 3u) + out2[gid]) * 3u) + v2) * 3u) + v3) * 3u) + v4) * 3u) + s1.m2[v3 % 3]) * 3u) + (uint)s1.m3) * 3u) + s1.m2[arg1 % 3]) * 3u) + (uint)s2.m3) * 3u) + s2.m1) * 3u) + s2.m0) * 3u) + tile0[lid].m1) * 3u) + tile0[lid].m1) * 3u) + tile0[lid].m0;
}
