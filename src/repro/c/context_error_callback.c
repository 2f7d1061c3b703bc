static void CL_CALLBACK note_error(const char *text, const void *details, size_t size, void *record) {
    note_event(NULL, 0, record);
}
