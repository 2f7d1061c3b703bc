// A packed struct is 15 bytes with no alignment, so each element of out1 starts at any address.
// Spec: OpenCL C, Specifying Attributes of Types
/*!
[config]
# symptoms: error_code
# features: structs packed
clc_version_min: 30
require_device_features: int64
build_options: -cl-std=CL3.0

[test]
name: shrunk
kernel_name: generated
dimensions: 1
global_size: 3 0 0
local_size: 1 0 0
arg_in: 0 buffer uchar[128] 109 38 33 251 67 36 221 119 183 233 42 231 174 134 124 196 \
    179 201 87 189 0 0 0 0 17 210 36 193 235 136 119 231 \
    151 91 224 15 152 210 165 139 246 170 19 116 97 196 100 129 \
    147 187 134 9 0 0 0 0 2 205 74 210 184 235 34 241 \
    35 241 216 96 208 73 209 171 71 251 86 215 110 125 132 133 \
    3 33 23 54 0 0 0 0 41 105 97 227 24 221 252 182 \
    159 33 218 225 154 196 53 84 176 16 171 59 35 97 154 233 \
    158 50 140 243 0 0 0 0 74 65 35 209 110 222 233 31
arg_in: 1 buffer uint[4] 21 43 34 71
arg_out: 1 buffer uint[4] 3103339108 303583169 1332952709 71
arg_in: 2 buffer uchar[60] 106 198 175 184 88 79 179 175 14 118 78 149 92 52 14 89 \
    198 37 149 12 77 216 178 229 21 229 17 12 244 225 43 165 \
    192 30 101 121 222 14 114 252 220 74 183 169 234 192 254 172 \
    178 179 170 38 51 228 121 87 111 70 230 250
arg_out: 2 buffer uchar[60] 109 38 33 251 67 36 221 119 183 233 42 231 174 134 124 151 \
    91 224 15 152 210 165 139 246 170 19 116 97 196 100 35 241 \
    216 96 208 73 209 171 71 251 86 215 110 125 132 192 254 172 \
    178 179 170 38 51 228 121 87 111 70 230 250
!*/

typedef struct __attribute__((packed)) { uchar m0[2]; ulong m1; uchar m2[4]; uchar m3; } S0;
typedef struct { S0 m4; uchar m5; uint m6; ulong m7; } S1;
kernel void generated(global const S1 *in0, global uint *out0, global S0 *out1) {
    uint lid = get_local_id(0);
    uint gid = get_global_id(0);
    uint size = get_local_size(0);
    S1 s0 = in0[gid - lid + (lid + 2u) % size];
    uint v0 = 0u;
    out1[gid] = s0.m4;
    out1[gid] = out1[gid];
    out0[gid] = (((((((((((((((((((((((out0[gid] * 3u) + (uint)out1[gid].m2[1]) * 3u) + (uint)out1[gid].m2[0]) * 3u) + (uint)out1[gid].m1) * 3u) + 1u) * 3u) + 1u) * 3u) + 1u) * 3u) + (uint)s0.m5) * 3u) + (uint)s0.m4.m3) * 3u) + (uint)s0.m7) * 3u) + 1u) * 3u) + 1u) * 3u) + 1u;
}
