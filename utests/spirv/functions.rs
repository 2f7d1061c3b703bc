//! Calls, and the parameters of functions and kernels.
//!
//! Kernel: SPIR-V
//! Spec: SPIR-V Environment, Kernels

use super::module::{ANY_VERSION, Module};
use super::probe::Probe;
use cl_utest::api::Info;
use cl_utest::sys::CL_PROGRAM_KERNEL_NAMES;
use cl_utest::{ByValue, Local, NdRange, Object, Outcome, Test, constant, make_utest};

/// A call gives the same result under each function control, also where the function is defined after its caller.
fn function_controls(t: &Test) -> Outcome {
    let controls = ["None", "Inline", "DontInline", "Pure", "Const", "DontInline|Const"];
    let mut probe = Probe::new("function_controls");
    for (index, control) in (0..).zip(controls) {
        // Each function passes its arguments on to the next, in the other order.
        let next = index + 1;
        let rest = if next < controls.len() { format!("OpFunctionCall %uint %f{next}") } else { "OpISub %uint".into() };
        probe = probe.declare(&format!(
            "%f{index} = OpFunction %uint {control} %uint(uint,uint)
             %a{index} = OpFunctionParameter %uint
             %b{index} = OpFunctionParameter %uint
             %start{index} = OpLabel
             %rest{index} = {rest} %b{index} %a{index}
             OpReturnValue %rest{index}
             OpFunctionEnd"
        ));
        probe = probe.gives(&format!("OpFunctionCall %uint %f{index} %x %y"), move |it| {
            if index % 2 == 0 { it.x.wrapping_sub(it.y) } else { it.y.wrapping_sub(it.x) }
        });
    }
    probe.run(t)
}
make_utest!(function_controls);

/// A `ByVal` parameter is the callee's own copy. Structs, booleans and narrow integers also pass and return as values.
fn parameters_by_value(t: &Test) -> Outcome {
    Probe::new("parameters_by_value")
        .declare(
            "%Pair = OpTypeStruct %uint %uint
             %swap = OpFunction %void DontInline %void(private_Pair,private_Pair)
             %returned = OpFunctionParameter %private_Pair
             %given = OpFunctionParameter %private_Pair
             OpDecorate %returned FuncParamAttr Sret
             OpDecorate %given FuncParamAttr ByVal
             %swap.start = OpLabel
             %old = OpLoad %Pair %given
             %left = OpCompositeExtract %uint %old 0
             %right = OpCompositeExtract %uint %old 1
             %new.0 = OpCompositeInsert %Pair %right %null_Pair 0
             %new = OpCompositeInsert %Pair %left %new.0 1
             OpStore %given %null_Pair Volatile
             OpStore %returned %new
             OpReturn
             OpFunctionEnd

             %extend = OpFunction %Pair DontInline %Pair(Pair,bool,uchar,ushort)
             %base = OpFunctionParameter %Pair
             %wants_signed = OpFunctionParameter %bool
             %signed = OpFunctionParameter %uchar
             %unsigned = OpFunctionParameter %ushort
             OpDecorate %signed FuncParamAttr Sext
             OpDecorate %unsigned FuncParamAttr Zext
             %extend.start = OpLabel
             %with_sign = OpSConvert %uint %signed
             %with_zeros = OpUConvert %uint %unsigned
             %chosen = OpSelect %uint %wants_signed %with_sign %with_zeros
             %filled = OpCompositeInsert %Pair %chosen %base 0
             OpReturnValue %filled
             OpFunctionEnd",
        )
        .code(
            "%source = OpVariable %private_Pair Function
             %target = OpVariable %private_Pair Function
             %pair.0 = OpCompositeInsert %Pair %x %null_Pair 0
             %pair = OpCompositeInsert %Pair %y %pair.0 1
             OpStore %source %pair
             %nothing = OpFunctionCall %void %swap %target %source
             %kept = OpLoad %Pair %source
             %swapped = OpLoad %Pair %target
             %less = OpULessThan %bool %x %y
             %y8 = OpUConvert %uchar %y
             %y16 = OpUConvert %ushort %y
             %extended = OpFunctionCall %Pair %extend %pair %less %y8 %y16",
        )
        .gives("OpCompositeExtract %uint %kept 1", |it| it.y)
        .gives("OpCompositeExtract %uint %swapped 1", |it| it.x)
        .gives("OpCompositeExtract %uint %extended 0", |it| if it.x < it.y { it.y as i8 as u32 } else { it.y & 0xffff })
        .gives("OpCompositeExtract %uint %extended 1", |it| it.y)
        .run(t)
}
make_utest!(parameters_by_value);

/// A kernel takes narrow integers, vectors, pointers to local and constant memory, and a struct, which a front end may
/// pass as a value or through a `ByVal` pointer.
///
/// Spec: SPIR-V Environment, Kernel Arguments
fn kernel_arguments(t: &Test, form: &str) -> Outcome {
    let (parameter, load) = match form {
        "struct_value" => ("Record", "%record = OpCopyObject %Record %given"),
        _ => ("private_Record", "%record = OpLoad %Record %given\nOpDecorate %given FuncParamAttr ByVal"),
    };
    let store = |(index, value)| {
        format!("%slot{index} = OpPtrAccessChain %global_uint %out %uint_{index}\nOpStore %slot{index} %{value}\n")
    };
    let stores: String = ('a'..='h').enumerate().map(store).collect();
    let text = format!(
        "%Record = OpTypeStruct %ushort %ushort %uint %uint %uint %uint
         OpEntryPoint Kernel %spirv_{form} \"spirv_{form}\"
         %spirv_{form} = OpFunction %void None %void(uchar,{parameter},v3uint,local_uint,constant_uint,global_uint)
         %byte = OpFunctionParameter %uchar
         %given = OpFunctionParameter %{parameter}
         %vector = OpFunctionParameter %v3uint
         %local = OpFunctionParameter %local_uint
         %constant = OpFunctionParameter %constant_uint
         %out = OpFunctionParameter %global_uint
         %entry = OpLabel
         {load}
         %a = OpUConvert %uint %byte
         %narrow = OpCompositeExtract %ushort %record 1
         %b = OpUConvert %uint %narrow
         %c = OpCompositeExtract %uint %record 2
         %d = OpCompositeExtract %uint %record 5
         %e = OpCompositeExtract %uint %vector 0
         %f = OpCompositeExtract %uint %vector 2
         %g = OpLoad %uint %constant
         OpStore %local %uint_99 Volatile
         %h = OpLoad %uint %local Volatile
         {stores}
         OpReturn
         OpFunctionEnd"
    );
    let kernel = t.kernel_of(&Module::new(t, ANY_VERSION, &text)?.built(t)?, &format!("spirv_{form}"))?;
    let (constant, out) = (t.input(&[88u32])?, t.output::<u32>(8)?);
    let record = ByValue([0xfffe_0001_u32, 3, 4, 5, 6]);
    kernel.launch(NdRange::new([1], [1]), (200u8, record, [11u32, 22, 33, 0], Local::of::<u32>(1), &constant, &out))?;
    t.expect_each(&out.read()?, |index| [200, 0xfffe, 3, 6, 11, 33, 88, 99][index])
}
make_utest!(kernel_arguments, params = ["struct_value", "struct_pointer"]);

/// A kernel has the name in its `OpEntryPoint`, whether its function has another name or none.
fn entry_point_names(t: &Test, debug_names: &str) -> Outcome {
    let names = [0, 1].map(|index| format!("spirv_{debug_names}_{index}"));
    let kernel = |(index, name): (usize, &String)| {
        format!(
            "OpEntryPoint Kernel %function{index} \"{name}\"
             %function{index} = OpFunction %void None %void(global_uint)
             %out{index} = OpFunctionParameter %global_uint
             %entry{index} = OpLabel
             %value{index} = OpFunctionCall %uint %look_up %uint_{index}
             OpStore %out{index} %value{index}
             OpReturn
             OpFunctionEnd\n"
        )
    };
    let text = names.iter().enumerate().map(kernel).collect::<String>()
        + "%values = OpConstantComposite %uint[2] %uint_70 %uint_71
           %table = OpVariable %constant_uint[2] UniformConstant %values
           %look_up = OpFunction %uint DontInline %uint(uint)
           %index = OpFunctionParameter %uint
           %start = OpLabel
           %place = OpInBoundsAccessChain %constant_uint %table %index
           %found = OpLoad %uint %place
           OpReturnValue %found
           OpFunctionEnd";
    let mut module = Module::new(t, ANY_VERSION, &text)?;
    if debug_names == "stripped" {
        module.0.debug_names.clear();
    }
    let program = module.built(t)?;
    for (value, name) in (70..).zip(&names) {
        let out = t.output::<u32>(1)?;
        t.kernel_of(&program, name)?.launch(NdRange::new([1], [1]), (&out,))?;
        t.check(&out.read()?).title(name).each(|_| value)?;
    }
    let answer = Info::Program(program.handle()).get::<u8>(constant!(CL_PROGRAM_KERNEL_NAMES))?.text();
    let mut listed: Vec<String> = answer.split(';').map(Into::into).collect();
    listed.sort();
    t.expect_eq("CL_PROGRAM_KERNEL_NAMES", &listed[..], &names[..])
}
make_utest!(entry_point_names, params = ["other_names", "stripped"]);
