// Atomic functions and fences. The Rust files named here are in utests/atomic.
//
// call.rs defines, for `apply` and `hammer`:
//   T           the type of the values: int
//   ATOMIC      the type of the object: int, or atomic_int for a C11-style function
//   CALL        the atomic statement, one for each case. It leaves the cell's earlier value in OLD:
//                 old = atomic_add(p, operand)
//                 old = atomic_fetch_add_explicit(p, operand, memory_order_relaxed, memory_scope_work_group)
//                 won = atomic_compare_exchange_strong(p, &old, operand)
// The comment of each template has the macros that are its own.
// The harness repeats a block marked `each part` for each case that shares the kernel, with PART as its number.

#ifdef cl_khr_global_int32_base_atomics
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#endif
#ifdef cl_khr_global_int32_extended_atomics
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#endif
#ifdef cl_khr_local_int32_base_atomics
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#endif
#ifdef cl_khr_local_int32_extended_atomics
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// A weak compare-and-exchange may fail for no reason. It is tried again only then, so nothing waits for another item.
#define UNTIL_DECIDED(attempt) \
    for (uint tries = 0; tries < 4096 && !(attempt) && BITS(OLD) == BITS(comparand); tries++) {}

// template: apply
// Each work-item makes one CALL on one of its group's cells; with a stride of 0, on one of the first group's.
// form.rs defines:
//   SPACE       the qualifier of p: global, local, or nothing for a generic pointer
//   IS_LOCAL    whether the cells are in local memory: 0, 1, or for a generic pointer get_group_id(0) % 2
//   CELLS       in_global or in_local, as IS_LOCAL says
//   CELL        the cell's index: cell_of[item], or 0 where the compiler is to see one address
//   OPERAND     operands[item], or operands[first] where it is to see one operand too
//   TAKES_PART  1, or cell_of[item] == 0 for a call in a branch
//   OLD         old; or, to have a comparison's expected value in other memory, returned[item] or part of scratch
//   BITS        as_uint or as_ulong
kernel void apply(global T *cells, global T *returned, global int *swapped, global const T *operands,
                  global const T *comparands, global const uint *cell_of, local T *scratch, uint stride, uint part) {
    size_t item = get_global_id(0), lane = get_local_id(0), first = get_group_id(0) * get_local_size(0);
    volatile global ATOMIC *in_global = (volatile global ATOMIC *)(cells + get_group_id(0) * stride);
    volatile local ATOMIC *in_local = (volatile local ATOMIC *)scratch;
    if (IS_LOCAL)
        scratch[lane] = cells[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    // each part
    if (part == PART && TAKES_PART) {
        volatile SPACE ATOMIC *p = CELLS + CELL;
        T operand = OPERAND, comparand = comparands[item], old;
        bool won = false;
        OLD = comparand;
        CALL;
        returned[item] = OLD;
        swapped[item] = won;
    }
    // end part
    barrier(CLK_LOCAL_MEM_FENCE);
    if (IS_LOCAL)
        cells[item] = scratch[lane];
}

// template: hammer
// All work-items change one cell again and again, and each sums the changes that it made.
// contention.rs defines NEXT, the value that the call leaves: old + operand.
kernel void hammer(global T *cell, global T *changes, global const T *operands, uint rounds, uint part) {
    volatile global ATOMIC *p = (volatile global ATOMIC *)cell;
    T operand = operands[get_global_id(0)], old = 0, sum = 0;
    // each part
    if (part == PART)
        for (uint round = 0; round < rounds; round++, operand = operand * 5 + 1) {
            T comparand = old;
            bool won;
            CALL;
            sum += (T)(NEXT) - old;
            old = NEXT;
        }
    // end part
    changes[get_global_id(0)] = sum;
}

// template: hand_over
// Each work-item writes its letter, swaps its id into a mailbox, and reads the letter of the item whose id it got.
// ordering.rs defines:
//   SPACE            global or local
//   ATOMIC           uint or atomic_uint
//   MAILBOX          a pointer to the mailbox: local_mailboxes
//   LETTER(of)       a work-item's letter: global_letters[of]
//   WRITE(to, text)  to = text; in OpenCL C 1.x atomic_xchg(&to, text)
//   READ(from)       from; in OpenCL C 1.x atomic_or(&from, 0)
//   SWAP(p, id)      atomic_xchg, or atomic_exchange_explicit with the case's order and scope
//   BEFORE, AFTER    the fences, if any: mem_fence(CLK_LOCAL_MEM_FENCE)
kernel void hand_over(global uint *senders, global uint *received, global uint *global_letters,
                      global uint *global_mailboxes, global const uint *texts, local uint *local_letters,
                      uint stride, uint part) {
    local uint local_mailboxes[1];
    uint item = get_global_id(0), first = get_group_id(0) * get_local_size(0);
    if (item == first)
        local_mailboxes[0] = UINT_MAX;
    local_letters[item - first] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    // each part
    if (part == PART) {
        volatile SPACE ATOMIC *mailbox = (volatile SPACE ATOMIC *)(MAILBOX);
        WRITE(LETTER(item), texts[item]);
        BEFORE;
        uint sender = SWAP(mailbox, item);
        AFTER;
        senders[item] = sender;
        received[item] = sender - (stride ? first : 0) < (stride ? stride : get_global_size(0)) ? READ(LETTER(sender)) : 0;
    }
    // end part
}

// template: store_then_load
// Each work-item raises its own flag and then looks at its partner's.
// ordering.rs defines:
//   ORDER    memory_order_seq_cst, or memory_order_relaxed with a fence between
//   SCOPE    memory_scope_work_group or memory_scope_device
//   BETWEEN  nothing, or atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, SCOPE)
kernel void store_then_load(global atomic_int *flags, global int *seen, global const uint *partners, uint part) {
    size_t item = get_global_id(0);
    // each part
    if (part == PART) {
        atomic_store_explicit(flags + item, 1, ORDER, SCOPE);
        BETWEEN;
        seen[item] = atomic_load_explicit(flags + partners[item], ORDER, SCOPE);
    }
    // end part
}

// template: claim_flags
// A group's items race for a few flags, twice. Before the second race only the flags of even number are cleared.
// flags.rs defines:
//   FLAGS            the number of a group's flags: 6
//   SPACE            global, local, or nothing for a generic pointer
//   FIRST_FLAG       a pointer to them: local_flags
//   CLEAR(p)         atomic_flag_clear(p), or its explicit form
//   TEST_AND_SET(p)  atomic_flag_test_and_set(p), or its explicit form
kernel void claim_flags(global atomic_flag *global_flags, global uint *was_set, global const uint *flag_of) {
    local atomic_flag local_flags[FLAGS];
    size_t item = get_global_id(0);
    volatile SPACE atomic_flag *flags = FIRST_FLAG;
    if (get_local_id(0) == 0)
        for (uint flag = 0; flag < FLAGS; flag++)
            CLEAR(flags + flag);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    was_set[2 * item] = TEST_AND_SET(flags + flag_of[item]);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        for (uint flag = 0; flag < FLAGS; flag += 2)
            CLEAR(flags + flag);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    was_set[2 * item + 1] = TEST_AND_SET(flags + flag_of[item]);
}

// template: histogram
// uses.rs defines BINS: 100.
kernel void histogram(global uint *totals, global const uchar *values, uint per_item) {
    local uint bins[BINS];
    for (size_t bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint n = 0; n < per_item; n++)
        atomic_inc(&bins[values[get_global_id(0) * per_item + n] % BINS]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        if (bins[bin])
            atomic_add(&totals[bin], bins[bin]);
}

// template: statistics summary
typedef struct {
    int lowest, highest;
    uint by_low_bits[4];
} summary;

kernel void statistics(global summary *summaries, global const int *values) {
    int value = values[get_global_id(0)];
    global summary *mine = &summaries[get_group_id(0)];
    atomic_min(&mine->lowest, value);
    atomic_max(&mine->highest, value);
    atomic_inc(&mine->by_low_bits[value & 3]);
}

// template: static_initialisers counter zeroed flag
// uses.rs defines START: -1234567.
global atomic_int counter = ATOMIC_VAR_INIT(START);
global atomic_int zeroed;
global atomic_flag flag = ATOMIC_FLAG_INIT;

kernel void static_initialisers(global int *out) {
    out[0] = atomic_exchange_explicit(&counter, START, memory_order_relaxed, memory_scope_work_group);
    out[1] = atomic_load_explicit(&zeroed, memory_order_relaxed, memory_scope_work_group);
    out[2] = atomic_flag_test_and_set_explicit(&flag, memory_order_relaxed, memory_scope_work_group);
    atomic_flag_clear_explicit(&flag, memory_order_relaxed, memory_scope_work_group);
}
