// A callback's record: how often it ran, the event's status, and its turn among callbacks.
__attribute__((unused)) static void CL_CALLBACK note_event(cl_event event, cl_int reached, void *record) {
    static _Atomic int turns;
    _Atomic int *fields = record;
    fields[1] = reached;
    fields[2] = ++turns;
    fields[0]++;
}
__attribute__((unused)) static void CL_CALLBACK note_object(void *object, void *record) { note_event(NULL, 0, record); }
#define AWAIT(record) for (int i = 0; i < 10000 && !*(_Atomic int *)record; i++) usleep(1000)
