// Each work-item makes one vector load or store within a region of its own, which has REGION elements.
//
// utests/builtin/load_store.rs defines, here for builtin::vload::int::local at width 4:
//   LOAD or STORE           the function: vload4
//   VECTOR                  int4
//   POINTEE                 what the function's pointer points to: int, or half for the half forms
//   ELEMENT                 what the region is declared as: int, or uchar for the half forms
//   REGION                  64, or 128 for the half forms; 0 in the page_end cases, which have one work-item
//   SPACE                   the qualifier of the pointer: local, or nothing for a generic one
//   BUFFER_SPACE            global, or constant for a load from there
//   IN_LOCAL or IN_PRIVATE  defined if the region is copied to that memory
//   LOCAL_SIZE              with IN_LOCAL, the most work-items in a work-group: 2
// The harness repeats a block marked `each part` for each case that shares the kernel, with PART as its number.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

// template: access
// In `offsets`, x is the builtin's offset argument, and y the distance of its pointer from the region's start.
kernel void access(BUFFER_SPACE ELEMENT *memory, global void *vectors, global const uint2 *offsets, uint part)
{
    size_t i = get_global_id(0);
    BUFFER_SPACE ELEMENT *home = memory + i * REGION;
#if defined(IN_LOCAL)
    local ELEMENT regions[LOCAL_SIZE * REGION] __attribute__((aligned(32)));
    SPACE ELEMENT *region = regions + get_local_id(0) * REGION;
#elif defined(IN_PRIVATE)
    ELEMENT own[REGION] __attribute__((aligned(32)));
    SPACE ELEMENT *region = own;
#else
    SPACE ELEMENT *region = home;
#endif
#if defined(IN_LOCAL) || defined(IN_PRIVATE)
    for (int k = 0; k < REGION; k++)
        region[k] = home[k];
#endif
    size_t offset = offsets[i].x;
    switch (part) {
    // each part
    case PART: {
        SPACE POINTEE *p = (SPACE POINTEE *)region + offsets[i].y;
        global VECTOR *vector = (global VECTOR *)vectors + i;
#ifdef LOAD
        *vector = LOAD(offset, p);
#else
        STORE(*vector, offset, p);
#endif
        break;
    }
    // end part
    }
#if defined(IN_LOCAL) || defined(IN_PRIVATE)
    for (int k = 0; k < REGION; k++)
        home[k] = region[k];
#endif
}
