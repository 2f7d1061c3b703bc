//! The built-in variables that give a work-item its place.
//!
//! Kernel: SPIR-V
//! Spec: SPIR-V Environment, Built-in Variables

use super::module::{ANY_VERSION, Module};
use super::probe::Probe;
use cl_utest::{NdRange, Outcome, Test, make_utest};

/// What SYCL's compilers declare. It has no meaning, but some drivers lack the linear ids without it, and only
/// [`built_ins_without_source_language`] should fail for that.
pub const SOURCE_LANGUAGE: &str = "OpSource OpenCL_CPP 100000";

/// The variables that OpenCL C gained in 2.0 are there for a module that names no source language.
///
/// Spec: SPIR-V Environment, Built-in Variables
/// Spec: SPIR-V Environment, Source Language Encoding
fn built_ins_without_source_language(t: &Test) -> Outcome {
    Probe::new("built_ins_without_source_language")
        .code(
            "%linear = OpLoad %size_t %GlobalLinearId
             %index = OpLoad %size_t %LocalInvocationIndex",
        )
        .gives("OpUConvert %uint %linear", |it| it.i)
        .gives("OpUConvert %uint %index", |it| it.lane as u32)
        .run(t)
}
make_utest!(built_ins_without_source_language);

/// Instructions that define `%VARIABLE.uint` as its component `%axis`.
fn component(variable: &str, access: &str) -> String {
    let text = match access {
        "whole" => {
            "%@.all = OpLoad %v3size_t %@
             %@.one = OpVectorExtractDynamic %size_t %@.all %axis"
        }
        "constant_index" => {
            "%@.at0 = OpInBoundsAccessChain %input_size_t %@ %uint_0
             %@.at1 = OpInBoundsAccessChain %input_size_t %@ %uint_1
             %@.at2 = OpInBoundsAccessChain %input_size_t %@ %uint_2
             %@.0 = OpLoad %size_t %@.at0
             %@.1 = OpLoad %size_t %@.at1
             %@.2 = OpLoad %size_t %@.at2
             %@.all = OpCompositeConstruct %v3size_t %@.0 %@.1 %@.2
             %@.one = OpVectorExtractDynamic %size_t %@.all %axis"
        }
        _ => {
            "%@.at = OpInBoundsAccessChain %input_size_t %@ %axis
             %@.one = OpLoad %size_t %@.at"
        }
    };
    format!("{text}\n%@.uint = OpUConvert %uint %@.one").replace('@', variable)
}

/// Each built-in variable of a work-item has its value, whether it is loaded whole or by component.
fn built_in_variables(t: &Test, access: &str) -> Outcome {
    type Rule = fn(&NdRange, usize) -> [usize; 3];
    const VECTORS: [(&str, Rule); 8] = [
        ("GlobalInvocationId", |range, item| range.global_id(item)),
        ("GlobalSize", |range, _| range.global),
        ("GlobalOffset", |range, _| range.offset),
        ("LocalInvocationId", |range, item| range.local_id(item)),
        ("WorkgroupSize", |range, item| range.local_size(item)),
        ("EnqueuedWorkgroupSize", |range, item| range.local_size(item)),
        ("WorkgroupId", |range, item| range.group_id(item)),
        ("NumWorkgroups", |range, _| range.num_groups()),
    ];
    let name = format!("spirv_built_in_variables_{access}");
    let text = format!(
        "{SOURCE_LANGUAGE}
         OpEntryPoint Kernel %{name} \"{name}\"
         %{name} = OpFunction %void None %void(global_v8uint,global_uint,uint)
         %out = OpFunctionParameter %global_v8uint
         %dimensions = OpFunctionParameter %global_uint
         %axis = OpFunctionParameter %uint
         %entry = OpLabel
         {reads}
         %all = OpCompositeConstruct %v8uint {values}
         %item = OpLoad %size_t %GlobalLinearId
         %slot = OpInBoundsPtrAccessChain %global_v8uint %out %item
         OpStore %slot %all
         %work_dim = OpLoad %uint %WorkDim
         %dimensions.slot = OpInBoundsPtrAccessChain %global_uint %dimensions %item
         OpStore %dimensions.slot %work_dim
         OpReturn
         OpFunctionEnd",
        reads = VECTORS.map(|(name, _)| component(name, access)).join("\n"),
        values = VECTORS.map(|(name, _)| format!("%{name}.uint")).join(" "),
    );
    let kernel = t.kernel_of(&Module::new(t, ANY_VERSION, &text)?.built(t)?, &name)?;
    let range = NdRange::of_groups([3, 5, 2], kernel.fit([4, 2, 3])?).offset([7, 100, 11]);
    for axis in 0..3 {
        let (out, dimensions) = (t.output::<u32>(8 * range.items())?, t.output::<u32>(range.items())?);
        kernel.launch(range, (&out, &dimensions, axis as u32))?;
        let values = out.read()?;
        for (column, (variable, rule)) in VECTORS.into_iter().enumerate() {
            let expected = |index: usize| (index % 8 == column).then(|| rule(&range, index / 8)[axis] as u32);
            t.check(&values).title(format!("{variable}[{axis}]")).per_item(8).each(expected)?;
        }
        t.check(&dimensions.read()?).title("WorkDim").each(|_| 3)?;
    }
    Ok(())
}
make_utest!(built_in_variables, params = ["whole", "constant_index", "computed_index"]);
