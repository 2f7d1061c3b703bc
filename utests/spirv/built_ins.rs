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

/// Instructions that store the variable's component `%axis` in a column of the work-item's row.
fn component(variable: &str, access: &str, column: usize) -> String {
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
             %@.later = OpSelect %size_t %is_y %@.1 %@.2
             %@.one = OpSelect %size_t %is_x %@.0 %@.later"
        }
        _ => {
            "%@.at = OpInBoundsAccessChain %input_size_t %@ %axis
             %@.one = OpLoad %size_t %@.at"
        }
    };
    format!(
        "{text}
         %@.uint = OpUConvert %uint %@.one
         %@.slot = OpInBoundsPtrAccessChain %global_uint %out %item %uint_{column}
         OpStore %@.slot %@.uint"
    )
    .replace('@', variable)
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
    let stores: Vec<String> = (0..).zip(VECTORS).map(|(column, (name, _))| component(name, access, column)).collect();
    let name = format!("spirv_built_in_variables_{access}");
    let text = format!(
        "{SOURCE_LANGUAGE}
         OpEntryPoint Kernel %{name} \"{name}\"
         %{name} = OpFunction %void None %void(global_uint[8],global_uint,uint)
         %out = OpFunctionParameter %global_uint[8]
         %dimensions = OpFunctionParameter %global_uint
         %axis = OpFunctionParameter %uint
         %entry = OpLabel
         %item = OpLoad %size_t %GlobalLinearId
         %is_x = OpIEqual %bool %axis %uint_0
         %is_y = OpIEqual %bool %axis %uint_1
         {stores}
         %work_dim = OpLoad %uint %WorkDim
         %dimensions.slot = OpInBoundsPtrAccessChain %global_uint %dimensions %item
         OpStore %dimensions.slot %work_dim
         OpReturn
         OpFunctionEnd",
        stores = stores.join("\n"),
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
