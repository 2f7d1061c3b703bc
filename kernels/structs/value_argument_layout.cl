// A struct passed by value has the layout of OpenCL C: each member aligned to its size, and a
// 3-vector as wide as a 4-vector. The scalars on either side of it keep their values.
// Spec: OpenCL API, Setting Kernel Arguments
// Spec: OpenCL C, Alignment of Types
/*!
[config]
clc_version_min: 11
kernel_name: unpack

[test]
name: padded and nested
arg_out: 0 buffer int[10] 11  -2  300 301 302  4 -50000  60 61  77
arg_in:  1 char 11
arg_in:  2 struct { char -2; short3 300 301 302; struct { uchar 4; int -50000 }; uchar[2] 60 61 }
arg_in:  3 short 77
!*/

typedef struct {
    char first;
    short3 vector;
    struct { uchar tag; int value; } inner;
    uchar last[2];
} Record;

kernel void unpack(global int *out, char before, Record record, short after) {
    out[0] = before;
    out[1] = record.first;
    out[2] = record.vector.x;
    out[3] = record.vector.y;
    out[4] = record.vector.z;
    out[5] = record.inner.tag;
    out[6] = record.inner.value;
    out[7] = record.last[0];
    out[8] = record.last[1];
    out[9] = after;
}
