// Launch { global: [4, 3], local: [4, 3], offset: [0, 0] }
// Options: -cl-std=CL1.2 -cl-opt-disable
kernel void generated(global const uint *in0, uint arg0, uint arg1, global uint *out0) {
    uint lid = get_local_id(1) * get_local_size(0) + get_local_id(0);
    uint gid = (get_group_id(1) * get_num_groups(0) + get_group_id(0)) * 12 + lid;
    uint size = get_local_size(0) * get_local_size(1);
    local uint tile0[12];
    uint v0 = arg1;
    uint v1 = (arg1 & 1u) ? 11u : 8u;
    uint v2 = v1;
    uint v3 = arg0 + arg0;
    tile0[lid] = v3 - in0[gid];
    barrier(CLK_GLOBAL_MEM_FENCE);
    uint v4; uint v5; uint v6; uint v7;
    for (v4 = 0; v4 < (((uint)get_global_id(1) % 3u) + 1u); v4++) {
        if (size & 1u) {
            for (v5 = 0; v5 < (((uint)get_group_id(0) % 3u) + 1u); v5++) {
                if (v3 & 1u) v1 -= v2 & v3;
                for (v6 = 0; v6 < ((uint)get_group_id(0) & 3u); v6++) {
                    out0[gid] = (out0[gid] * 5u) + (v6 + (uint)get_global_id(1));
                    if (((uint)get_global_id(1) % 3u) != 1u) continue;
                }
                tile0[lid] = (v2 > lid) ? v5 : v4;
            }
            for (v7 = 0; v7 < ((in0[gid] % 3u) + 1u); v7++) {
                if (in0[gid] < 100u) {
                    if ((v3 & 7u) == 4u) continue;
                    out0[gid] = (out0[gid] * 5u) + (v2 ^ v7);
                    v2 -= (tile0[lid] & v0) ^ (v2 ^ tile0[lid]);
                }
                v0 += v2 - lid;
                out0[gid] = (out0[gid] * 5u) + ((v2 * 10u) - lid);
            }
        }
        tile0[lid] += (12u ^ v4) * (v2 | (uint)get_global_id(1));
    }
    out0[gid] = (((((((((out0[gid] * 3u) + v0) * 3u) + v1) * 3u) + v2) * 3u) + v3) * 3u) + tile0[lid];
}
