#ifdef CL_VERSION_1_1
#define COUNT atomic_inc
#elif defined(cl_khr_global_int32_base_atomics)
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#define COUNT atom_inc
#endif

// template: workgroup_id
// The first work-item of each group stores the group's x in `xs` and its y in `ys`, y fastest.
kernel void workgroup_id(global float *xs, global float *ys) {
    if (get_local_id(0) == 0 && get_local_id(1) == 0) {
        size_t at = get_group_id(0) * get_num_groups(1) + get_group_id(1);
        xs[at] = get_group_id(0);
        ys[at] = get_group_id(1);
    }
}

// template: count_items
// utests/group_size/required.rs may define this, as in __attribute__((reqd_work_group_size(4, 2, 1))).
#ifndef ATTRIBUTE
#define ATTRIBUTE
#endif
kernel ATTRIBUTE void count_items(global uint *count) {
    COUNT(count);
}

// template: stir
// Not commutative in `salt`, so the result tells the order of launches.
kernel void stir(global uint *values, uint salt) {
    size_t item = get_global_id(0);
    values[item] = values[item] * 33 + (salt ^ (uint)item);
}

// template: through_local
// Passes a value through the last word of a local argument.
kernel void through_local(local volatile uint *scratch, uint words, global uint *value) {
    scratch[words - 1] = *value + 1;
    *value = scratch[words - 1];
}

// template: first_texel
kernel void first_texel(read_only image2d_t image, sampler_t sampler, global uint *red) {
    *red = read_imageui(image, sampler, (int2)0).x;
}
