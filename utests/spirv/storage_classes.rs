//! Variables outside functions, generic pointers, atomics and copies between storage classes.
//!
//! Kernel: SPIR-V
//! Spec: SPIR-V Environment, Validation Rules

use super::module::{ANY_VERSION, Module};
use super::probe::{Item, Probe};
use cl_utest::sys::CL_DEVICE_LOCAL_MEM_SIZE;
use cl_utest::{NdRange, Need, Outcome, Test, Version, make_utest};
use rspirv::spirv::Scope;

/// Variables in global memory start with their initializers, which may be addresses, and last from launch to launch.
///
/// Spec: SPIR-V Environment, Supported Types
fn program_scope_variables(t: &Test) -> Outcome {
    let text = r#"
        %first_values = OpConstantComposite %uint[3] %uint_10 %uint_20 %uint_30
        %table = OpVariable %global_uint[3] CrossWorkgroup %first_values
        %total = OpVariable %global_uint CrossWorkgroup %null_uint
        %last = OpSpecConstantOp %global_uint InBoundsPtrAccessChain %table %uint_0 %uint_2
        %cursor = OpVariable %global_global_uint CrossWorkgroup %last
        OpEntryPoint Kernel %spirv_add_to_total "spirv_add_to_total"
        %spirv_add_to_total = OpFunction %void None %void(global_uint)
        %out = OpFunctionParameter %global_uint
        %entry = OpLabel
        %place = OpLoad %global_uint %cursor
        %term = OpLoad %uint %place
        %before = OpLoad %uint %total
        %after = OpIAdd %uint %before %term
        OpStore %total %after
        OpStore %out %after
        %start = OpInBoundsAccessChain %global_uint %table %uint_0
        OpStore %cursor %start
        OpReturn
        OpFunctionEnd"#;
    let module = Module::new(t, ANY_VERSION, text)?;
    t.require(Need::Feature("__opencl_c_program_scope_global_variables"))?;
    let program = module.built(t)?;
    for (launch, total) in [("first", 30), ("second", 40), ("third", 50)] {
        let out = t.output::<u32>(1)?;
        t.kernel_of(&program, "spirv_add_to_total")?.launch(NdRange::new([1], [1]), (&out,))?;
        t.check(&out.read()?).title(format!("the {launch} launch")).each(|_| total)?;
    }
    Ok(())
}
make_utest!(program_scope_variables);

/// A function other than the kernel can use a variable in local memory, which is declared outside all functions.
///
/// Spec: SPIR-V Environment, Supported Types
fn local_variable_in_function(t: &Test) -> Outcome {
    Probe::new("local_variable_in_function")
        .declare(
            "%cells = OpVariable %local_uint[24] Workgroup
             %read_cell = OpFunction %uint DontInline %uint(uint)
             %index = OpFunctionParameter %uint
             %start = OpLabel
             %cell = OpInBoundsAccessChain %local_uint %cells %index
             %value = OpLoad %uint %cell
             OpReturnValue %value
             OpFunctionEnd",
        )
        .gives(
            "%own = OpInBoundsAccessChain %local_uint %cells %lid
             OpStore %own %x
             OpControlBarrier %Workgroup %Workgroup %fence
             %other = OpUMod %uint %y %n
             OpFunctionCall %uint %read_cell %other",
            |it| it.group[it.y as usize % it.group.len()],
        )
        .run(t)
}
make_utest!(local_variable_in_function);

/// A kernel takes only the local variables that it uses, so those of a module need not fit the device together.
///
/// Spec: OpenCL API, Executing Kernels
fn local_variables_of_each_kernel(t: &Test) -> Outcome {
    let words = (t.device().info::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)? / 2 / 4) as u32;
    let names = ["spirv_first_half", "spirv_second_half", "spirv_third_half"];
    let kernel = |name: &str| {
        format!(
            r#"
            %{name}.cells = OpVariable %local_uint[{words}] Workgroup
            OpEntryPoint Kernel %{name} "{name}"
            %{name} = OpFunction %void None %void(global_uint,uint,uint)
            %{name}.out = OpFunctionParameter %global_uint
            %{name}.stored_at = OpFunctionParameter %uint
            %{name}.loaded_at = OpFunctionParameter %uint
            %{name}.entry = OpLabel
            %{name}.target = OpInBoundsAccessChain %local_uint %{name}.cells %{name}.stored_at
            OpStore %{name}.target %{name}.stored_at
            %{name}.source = OpInBoundsAccessChain %local_uint %{name}.cells %{name}.loaded_at
            %{name}.value = OpLoad %uint %{name}.source
            OpStore %{name}.out %{name}.value
            OpReturn
            OpFunctionEnd"#
        )
    };
    let program = Module::new(t, ANY_VERSION, &names.map(kernel).concat())?.built(t)?;
    for (name, index) in names.into_iter().zip([words - 1, words / 2, 1]) {
        let out = t.output::<u32>(1)?;
        t.kernel_of(&program, name)?.launch(NdRange::new([1], [1]), (&out, index, index))?;
        t.check(&out.read()?).title(name).each(|_| index)?;
    }
    Ok(())
}
make_utest!(local_variables_of_each_kernel);

/// A generic pointer reaches the memory that it was cast from, and can be cast back, with or without a check.
///
/// Spec: SPIR-V Environment, SPIR-V 1.0
fn generic_casts(t: &Test) -> Outcome {
    let mut probe = Probe::new("generic_casts")
        .gives(
            "%cells = OpVariable %local_uint[24] Workgroup
             %cell = OpInBoundsAccessChain %local_uint %cells %lid
             %variable = OpVariable %private_uint Function
             OpStore %cell %y
             OpStore %variable %i
             %from_global = OpPtrCastToGeneric %generic_uint %mine
             %from_local = OpPtrCastToGeneric %generic_uint %cell
             %from_private = OpPtrCastToGeneric %generic_uint %variable
             %pick = OpUMod %uint %i %uint_3
             %is_global = OpIEqual %bool %pick %uint_0
             %is_local = OpIEqual %bool %pick %uint_1
             %not_global = OpSelect %generic_uint %is_local %from_local %from_private
             %any = OpSelect %generic_uint %is_global %from_global %not_global
             OpLoad %uint %any",
            |it| [it.x, it.y, it.i][it.i as usize % 3],
        )
        .code("OpStore %any %uint_7");
    let stored = |it: &Item, pick: usize| if it.i as usize % 3 == pick { 7 } else { [it.x, it.y, it.i][pick] };
    let classes = [("global", "CrossWorkgroup"), ("local", "Workgroup"), ("private", "Function")];
    for (pick, (space, class)) in classes.into_iter().enumerate() {
        for (cast, operand) in [("Ptr", ""), ("PtrExplicit", class)] {
            let text = format!(
                "%{space}.{cast} = OpGenericCastTo{cast} %{space}_uint %from_{space} {operand}
                 OpLoad %uint %{space}.{cast}"
            );
            probe = probe.gives(&text, move |it| stored(it, pick));
        }
    }
    probe.leaves(move |it, words| words[0] = stored(it, 0)).run(t)
}
make_utest!(generic_casts);

/// Each atomic instruction gives the old value and leaves the new one, with the sign that its name has.
fn atomics(t: &Test) -> Outcome {
    type Rule = fn(u32, &Item) -> u32;
    const OPERATIONS: [(&str, &str, Rule); 13] = [
        ("Load", "", |old, _| old),
        ("Exchange", "%x", |_, it| it.x),
        ("CompareExchange", "%relaxed %i %x", |old, it| if old == it.x { it.i } else { old }),
        ("IIncrement", "", |old, _| old.wrapping_add(1)),
        ("IDecrement", "", |old, _| old.wrapping_sub(1)),
        ("IAdd", "%x", |old, it| old.wrapping_add(it.x)),
        ("ISub", "%x", |old, it| old.wrapping_sub(it.x)),
        ("SMin", "%x", |old, it| (old as i32).min(it.x as i32) as u32),
        ("UMin", "%x", |old, it| old.min(it.x)),
        ("SMax", "%x", |old, it| (old as i32).max(it.x as i32) as u32),
        ("UMax", "%x", |old, it| old.max(it.x)),
        ("And", "%x", |old, it| old & it.x),
        ("Xor", "%x", |old, it| old ^ it.x),
    ];
    // OpenCL 1.2 allows only one scope, and OpenCL 3.0 guarantees only another.
    let scope = if t.device().version < Version(2, 0) { Scope::Device } else { Scope::Workgroup } as u32;
    let mut probe = Probe::new("atomics").code(&format!(
        "%scope = OpConstant %uint {scope}
         %relaxed = OpConstant %uint 0"
    ));
    for (word, (name, operands, _)) in (2..).zip(OPERATIONS) {
        let text = format!(
            "%word{word} = OpInBoundsPtrAccessChain %global_uint %mine %uint_{word}
             OpAtomic{name} %uint %word{word} %scope %relaxed {operands}"
        );
        probe = probe.gives(&text, move |it| it.words[word]);
    }
    probe
        .gives("OpAtomicCompareExchange %uint %mine %scope %relaxed %relaxed %i %x", |it| it.x)
        .gives(
            "%bits = OpVariable %local_uint Workgroup
             OpAtomicStore %bits %scope %relaxed %uint_0
             OpControlBarrier %Workgroup %Workgroup %fence
             %bit = OpShiftLeftLogical %uint %uint_1 %lid
             %some = OpAtomicOr %uint %bits %scope %relaxed %bit
             OpControlBarrier %Workgroup %Workgroup %fence
             OpLoad %uint %bits",
            |it| (1u32 << it.group.len()) - 1,
        )
        .leaves(|it, words| {
            words[0] = it.i;
            words[2..].iter_mut().zip(OPERATIONS).for_each(|(word, (.., rule))| *word = rule(*word, it));
        })
        .run(t)
}
make_utest!(atomics);

/// `OpGroupAsyncCopy` gathers with a stride, and is complete after `OpGroupWaitEvents`.
fn async_copy(t: &Test) -> Outcome {
    Probe::new("async_copy")
        .declare("%Event = OpTypeEvent")
        .gives(
            "%cells = OpVariable %local_uint[24] Workgroup
             %first_cell = OpInBoundsAccessChain %local_uint %cells %uint_0
             %first_item = OpISub %uint %i %lid
             %first_word = OpIMul %uint %first_item %uint_16
             %source = OpInBoundsPtrAccessChain %global_uint %data %first_word
             %event = OpGroupAsyncCopy %Event %Workgroup %first_cell %source %local.size %size_t_16 %null_Event
             %events = OpVariable %private_Event Function
             OpStore %events %event
             OpGroupWaitEvents %Workgroup %uint_1 %events
             %other = OpUMod %uint %y %n
             %cell = OpInBoundsAccessChain %local_uint %cells %other
             OpLoad %uint %cell",
            |it| it.group[it.y as usize % it.group.len()],
        )
        .run(t)
}
make_utest!(async_copy);
