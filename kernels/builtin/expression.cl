// One expression of the operands x, y and z for each work-item. Each part has its own types.
//
// utests/builtin/engine/run.rs defines, here for builtin::add_sat::int at width 4:
//   EXPRESSION              add_sat(x, y)
//   X_TYPE, Y_TYPE, Z_TYPE  the types of the operands that there are: int4
//   RESULT_TYPE             int4
// and for an expression that also stores through p, such as fract(x, p):
//   STORED_TYPE             float4
//   SPACE                   the qualifier of p: private, global, local, or nothing for a generic pointer
//   ADDRESS                 what p points to: &in_private
//   LOCAL_TYPE, LOCAL_SIZE  only if that is in_local: float4 and 8
// The harness repeats a block marked `each part` for each case that shares the kernel, with PART as its number.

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
