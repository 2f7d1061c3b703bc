// Launch { global: [1, 2], local: [1, 2], offset: [0, 0] }
// Options: -cl-std=CL3.0
kernel void generated(global const uint *in0, uint arg0, global uint *out0, global uint *lanes) {
    uint lid = get_local_id(1) * get_local_size(0) + get_local_id(0);
    uint gid = (get_group_id(1) * get_num_groups(0) + get_group_id(0)) * 2 + lid;
    uint size = get_local_size(0) * get_local_size(1);
    local uint tile0[2];
    lanes[gid] = get_sub_group_id() * 1000 + get_sub_group_local_id();
    uint v0 = arg0 + (uint)get_local_id(0);
    uint v1 = (uint)get_local_id(1) & arg0;
    tile0[lid] = v1 + v0;
    uint v2;
    for (v2 = 0; v2 < ((v0 % 3u) + 1u); v2++) {
        out0[gid] = (out0[gid] * 5u) + (lid + tile0[lid]);
    }
    v1 = sub_group_any(as_int(tile0[lid] + tile0[lid])) != 0;
    out0[gid] = (out0[gid] * 5u) + v1;
    v0 = sub_group_any(as_int((uint)(v0 > get_sub_group_id()))) != 0;
    out0[gid] = (out0[gid] * 5u) + v0;
    tile0[lid] = sub_group_all(as_int(10u)) != 0;
    out0[gid] = (out0[gid] * 5u) + tile0[lid];
    uint v3 = sub_group_broadcast(lid, (in0[arg0 % 4] ^ 8u) % get_sub_group_size());
    tile0[lid] ^= 2u;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    v0 += tile0[v3 % size];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out0[gid] = (((((out0[gid] * 3u) + v0) * 3u) + v1) * 3u) + tile0[lid];
}
