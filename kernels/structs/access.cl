// utests/structs/access.rs defines, from a record in utests/structs/records.rs:
//   RECORD                a struct or union type: struct { uchar m0; uint m1; }
//   LEAVES(X, r)          X(number, kind, type, lvalue, shift, width) for each scalar or bit-field in the record r:
//                           X(0, narrow, uchar, r.m0, 0, 0) X(1, narrow, uint, r.m1, 0, 0)
//   CHANGED_LEAVES(X, r)  some of those
//   LEAF_COUNT            2
//   FIRST, SECOND         two initialisers: { (uchar)0x1, (uint)0x2 }
// Each case also defines its own name, such as read_global, which picks one block of a template.
// The harness repeats a block marked `each part` for each case that shares the kernel, with PART as its number.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Array indices in an lvalue. `turn` rotates each array; only blocks that shadow it make it a variable.
#define AT(index, length) ((index + turn) % length)
enum { turn = 0 };

// A leaf as one word.
#define WORD_narrow(x, shift, width) (uint)(x)
#define WORD_wide(x, shift, width) ((uint)(x) + 3 * (uint)((ulong)(x) >> 32))
#define WORD_float(x, shift, width) as_uint(x)
#define WORD_double(x, shift, width) WORD_wide(as_ulong(x), shift, width)
#define WORD_field(x, shift, width) ((uint)((x) >> shift) & (0xffffffffu >> (32 - width)))
#define WORD_signed_field(x, shift, width) (uint)(as_int((uint)((x) >> shift) << (32 - width)) >> (32 - width))
#define REPORT_LEAF(number, kind, type, x, shift, width) words[number] = WORD_##kind(x, shift, width);
#define REPORT(r) LEAVES(REPORT_LEAF, r)

// A leaf with some bits flipped. Floats keep their exponents.
#define FLIP_narrow(type, x, by, shift, width) (type)(x ^ (type)(by))
#define FLIP_wide(type, x, by, shift, width) (x ^ (type)upsample(by, by))
#define FLIP_float(type, x, by, shift, width) as_float(as_uint(x) ^ (by & 0xffff))
#define FLIP_double(type, x, by, shift, width) as_double(as_ulong(x) ^ (by & 0xffff))
#define FIELD_MASK(type, shift, width) ((type)(0xffffffffu >> (32 - width)) << shift)
#define INSERTED(type, x, value, shift, width) \
    (type)((x & ~FIELD_MASK(type, shift, width)) | ((type)(value) << shift & FIELD_MASK(type, shift, width)))
#define FLIP_field(type, x, by, shift, width) INSERTED(type, x, WORD_field(x, shift, width) ^ by, shift, width)
#define FLIP_signed_field(type, x, by, shift, width) \
    INSERTED(type, x, WORD_signed_field(x, shift, width) ^ by, shift, width)
#define CHANGE_LEAF(number, kind, type, x, shift, width) x = FLIP_##kind(type, x, (key * (2 * number + 1)), shift, width);
#define CHANGE(r) CHANGED_LEAVES(CHANGE_LEAF, r)

// A work-item reports leaves in `words` or stores a record in `dst`. Its `pick` is 0 or 1.
#define BEGIN \
    uint item = get_global_id(0), key = keys[item], pick = key >> 30 & 1; \
    words += item * LEAF_COUNT

// template: in_memory record overlay report_value report_pointee fetch change_pointee spoil
typedef RECORD record;
// Fills a record with the host's bytes, without relying on a copy of the record.
typedef union { struct { uchar bytes[sizeof(record)]; } raw; record typed; } overlay;

__attribute__((noinline)) void report_value(global uint *words, record r) { REPORT(r) }
__attribute__((noinline)) void report_pointee(global uint *words, const record *r) { REPORT((*r)) }
__attribute__((noinline)) record fetch(global const record *from) { return *from; }
__attribute__((noinline)) void change_pointee(record *r, uint key) { CHANGE((*r)) }
__attribute__((noinline)) void spoil(global record *to, record r, uint key) { CHANGE(r) *to = r; }

// `src` and `fixed` hold two records for each work-item, and `tile` has room for as many.
kernel void in_memory(global uint *words, global record *dst, global const uint *keys, global const record *src,
                      constant record *fixed, local record *tile, uint part) {
    BEGIN;
    uint mine = 2 * item + pick;
    tile += 2 * get_local_id(0);
    // each part
    if (part == PART) {
#if defined(size_and_alignment)
        words[0] = sizeof(record);
        words[1] = sizeof(struct { char first; record second; }) - sizeof(record);
#elif defined(read_global)
        REPORT(src[mine])
#elif defined(read_constant)
        REPORT(fixed[mine])
#elif defined(read_local)
        local overlay *both = (local overlay *)tile;
        both[0].raw = ((global const overlay *)src)[2 * item].raw;
        both[1].raw = ((global const overlay *)src)[2 * item + 1].raw;
        REPORT(both[pick].typed)
#elif defined(read_private)
        overlay r;
        r.raw = ((global const overlay *)src)[mine].raw;
        REPORT(r.typed)
#elif defined(copy_from_global)
        record r = src[mine];
        REPORT(r)
#elif defined(copy_from_constant)
        record r = fixed[mine];
        REPORT(r)
#elif defined(copy_global_to_global)
        dst[item] = src[mine];
#elif defined(copy_through_local)
        tile[0] = src[2 * item];
        tile[1] = fixed[2 * item + 1];
        dst[item] = tile[pick];
#elif defined(select_whole)
        record first = src[2 * item], second = src[2 * item + 1];
        dst[item] = pick ? second : first;
#elif defined(index_private_records)
        record both[2] = { src[2 * item], src[2 * item + 1] };
        REPORT(both[pick])
#elif defined(index_global_member)
        uint turn = item;
        REPORT(src[mine])
#elif defined(index_private_member)
        uint turn = item;
        record r = src[mine];
        CHANGE(r)
        dst[item] = r;
#elif defined(modify_global)
        CHANGE(dst[item])
#elif defined(modify_local)
        tile[0] = src[2 * item];
        tile[1] = src[2 * item + 1];
        CHANGE(tile[pick])
        dst[item] = tile[pick];
#elif defined(modify_private)
        record r = src[mine];
        CHANGE(r)
        dst[item] = r;
#elif defined(pass_by_value)
        report_value(words, src[mine]);
#elif defined(pass_by_pointer)
        record r = src[mine];
        change_pointee(&r, key);
        report_pointee(words, &r);
#elif defined(return_by_value)
        record r = fetch(src + mine);
        REPORT(r)
#elif defined(callee_changes_its_copy)
        record r = src[mine];
        spoil(dst + item, r, key);
        REPORT(r)
#endif
    }
    // end part
}

// template: as_argument record report_value
typedef RECORD record;

__attribute__((noinline)) void report_value(global uint *words, record r) { REPORT(r) }

// The narrow scalars leave the records at awkward offsets among the arguments.
kernel void as_argument(global uint *words, global record *dst, global const uint *keys, uchar one, record first,
                        ushort two, record second, uint part) {
    BEGIN;
    if (one != 1 || two != 2)
        return;
    // each part
    if (part == PART) {
#if defined(argument_read)
        if (pick) { REPORT(second) } else { REPORT(first) }
#elif defined(argument_copy)
        dst[item] = pick ? second : first;
#elif defined(argument_pass_on)
        if (pick) report_value(words, second); else report_value(words, first);
#elif defined(argument_index)
        uint turn = item;
        REPORT(first)
#elif defined(argument_modify)
        CHANGE(first)
        REPORT(first)
#elif defined(argument_modify_indexed)
        uint turn = item;
        CHANGE(first)
        dst[item] = first;
#endif
    }
    // end part
}

// template: initialised record table
typedef RECORD record;

constant record table[2] = { FIRST, SECOND };

kernel void initialised(global uint *words, global record *dst, global const uint *keys, uint part) {
    BEGIN;
    // each part
    if (part == PART) {
#if defined(initialise_constant)
        REPORT(table[pick])
#elif defined(initialise_private)
        record both[2] = { FIRST, SECOND };
        dst[item] = both[pick];
#endif
    }
    // end part
}

// template: large_argument record
typedef RECORD record;

kernel void large_argument(global uchar *bytes, record whole) {
    bytes[get_global_id(0)] = whole.m0[get_global_id(0)];
}
