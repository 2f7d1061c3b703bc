// Each kernel stores the bytes of its arguments, one after another.

typedef struct { uchar bytes[3]; } three;
typedef struct { uchar bytes[13]; } thirteen;
typedef struct { ushort words[3]; } six;

#define STORE(argument) \
    for (size_t at = 0; at < sizeof(argument); at++) \
        *out++ = ((const uchar *)&argument)[at];

kernel void scalars(global uchar *out, uchar a, short b, uint c) {
    STORE(a) STORE(b) STORE(c)
}

kernel void vectors(global uchar *out, uchar2 a, short4 b, uint8 c) {
    vstore2(a, 0, out);
    vstore8(as_uchar8(b), 0, out + 2);
    vstore16(as_uchar16(c.lo), 0, out + 10);
    vstore16(as_uchar16(c.hi), 1, out + 10);
}

kernel void records(global uchar *out, three a, thirteen b, six c) {
    STORE(a) STORE(b) STORE(c)
}
