#define GIVEN(premise) if (!(premise)) { printf("line %d: other values than in the failing run\n", __LINE__); exit(0); }
