static void CL_CALLBACK note_svm_free(cl_command_queue in_queue, cl_uint count, void *pointers[], void *record) {
    note_event(NULL, count, record);
}
