// A driver that calls exit(0) must not look right.
static int finished;
static void fail_unless_finished(void) {
    fflush(stdout);
    if (!finished) _exit(1);
}
