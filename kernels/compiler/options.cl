// utests/compiler/options.rs chooses the build options, and defines:
//   EXPRESSION  what they may change: x * y + x
// The harness repeats a block marked `each part` for each case that shares the kernel, with PART as its number.

// template: evaluate
kernel void evaluate(global uint *out, global const float *in, uint part) {
    size_t item = get_global_id(0);
    float x = in[2 * item], y = in[2 * item + 1];
    // each part
    if (part == PART)
        out[item] = EXPRESSION;
    // end part
}

// template: relaxed_macro
kernel void relaxed_macro(global uint *out, global const float *in) {
#ifdef __FAST_RELAXED_MATH__
    out[get_global_id(0)] = __FAST_RELAXED_MATH__;
#else
    out[get_global_id(0)] = 0;
#endif
}

// template: lookalikes
#define TEXT(words) #words
#define EXPANDED_TEXT(words) TEXT(words)
kernel void lookalikes(global uint *out, global const float *in) {
#ifdef __FAST_RELAXED_MATH__
    out[get_global_id(0)] = 0;
#else
    out[get_global_id(0)] = sizeof EXPANDED_TEXT(WORDS);
#endif
}
