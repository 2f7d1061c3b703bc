// utests/compiler/program_scope.rs defines:
//   SLOTS      the length of `kept`: 50
//   ADDRESSES  only for the test of addresses in initialisers

typedef struct { uchar tag; uint3 point; } node;

uint scalar = 0x89abcdef;
global short shorts[5] = {-1, 2, 3};
static uint zeroed[40];
node first = {200, (uint3)(4, 5, 6)};

kernel void read_initial(global uint *out) {
    uint values[] = {scalar, shorts[0], shorts[4], zeroed[39], first.tag, first.point.z};
    out[get_global_id(0)] = values[get_global_id(0)];
}

#ifdef ADDRESSES
global short *global middle = shorts + 2;
struct { uint before; global uint *link; } holder = {1, &scalar};

kernel void read_through_addresses(global uint *out) {
    out[0] = *middle;
    out[1] = *holder.link;
}
#endif

uint kept[SLOTS];
global uint *remembered;

kernel void accumulate(global const uint *values) {
    kept[get_global_id(0)] = kept[get_global_id(0)] * 31 + values[get_global_id(0)];
    if (get_global_id(0) == 0)
        remembered = kept + 1;
}

kernel void read_kept(global uint *out) {
    out[get_global_id(0)] = remembered ? remembered[(int)get_global_id(0) - 1] : 0;
}

uint next_ticket(void) {
    static global uint ticket = 500;
    return ticket++;
}

kernel void take_tickets(global uint *out) {
    out[0] = next_ticket();
    out[1] = next_ticket();
}
