static FILE *capture;
static int real_stdout;
static void start_capture(void) {
    fflush(stdout);
    real_stdout = dup(STDOUT_FILENO);
    REQUIRE((capture = tmpfile()) && dup2(fileno(capture), STDOUT_FILENO) >= 0);
}
