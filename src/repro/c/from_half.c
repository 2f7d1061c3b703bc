static double from_half(cl_half bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                : exponent ? (1024 + fraction) * 0x1p-25 * (1 << exponent) : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
}
