static char printed[1 << 22];
static size_t printed_size;
static void end_capture(void) {
    fflush(stdout);
    dup2(real_stdout, STDOUT_FILENO);
    rewind(capture);
    printed_size = fread(printed, 1, sizeof printed, capture);
}
