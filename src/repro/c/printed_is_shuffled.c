static int printed_is_shuffled(const char *text) {
    long counts[256] = {0}, none[256] = {0};
    for (size_t i = 0; i < printed_size; i++) counts[(unsigned char)printed[i]]++;
    while (*text) counts[(unsigned char)*text++]--;
    return !memcmp(counts, none, sizeof none);
}
