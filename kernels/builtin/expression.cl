// One expression of the operands x, y and z for each work-item. Each part has its own types.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

// template: evaluate
kernel void evaluate(global void *results, global void *stored, global const void *xs, global const void *ys,
                     global const void *zs, uint part)
{
#ifdef LOCAL_TYPE
    local LOCAL_TYPE in_local[LOCAL_SIZE];
#endif
    size_t i = get_global_id(0);
    switch (part) {
    // each part
    case PART: {
        X_TYPE x = ((global const X_TYPE *)xs)[i];
#ifdef Y_TYPE
        Y_TYPE y = ((global const Y_TYPE *)ys)[i];
#endif
#ifdef Z_TYPE
        Z_TYPE z = ((global const Z_TYPE *)zs)[i];
#endif
#ifdef STORED_TYPE
        // The expression stores a second result through p.
        global STORED_TYPE *in_global = (global STORED_TYPE *)stored + i;
        STORED_TYPE in_private;
        SPACE STORED_TYPE *p = ADDRESS;
#endif
        ((global RESULT_TYPE *)results)[i] = EXPRESSION;
#ifdef STORED_TYPE
        *in_global = *p;
#endif
        break;
    }
    // end part
    }
}
