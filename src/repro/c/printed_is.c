#define printed_is(text) (printed_size == sizeof text - 1 && !memcmp(printed, text, printed_size))
