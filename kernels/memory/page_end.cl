typedef struct { uchar bytes[3]; } three;
typedef struct { uchar bytes[13]; } thirteen;

#define STORE(argument) \
    for (size_t at = 0; at < sizeof(argument); at++) \
        *out++ = ((const uchar *)&argument)[at]

// Stores the bytes of each argument, one after another.
kernel void store_arguments(global uchar *out, uchar a, short b, uint c, uint8 d, three e, thirteen f) {
    STORE(a);
    STORE(b);
    STORE(c);
    STORE(d);
    STORE(e);
    STORE(f);
}
