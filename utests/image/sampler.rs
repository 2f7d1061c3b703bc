//! Sampler objects, and the texels that the specification has a sampler select.
//!
//! Kernel: none
//! Spec: OpenCL API, Sampler Objects

use crate::support::tables::Row;
use cl_utest::api::{Info, create_sampler, create_sampler_with_properties};
use cl_utest::sys::*;
use cl_utest::{Constant, Handle, Named, Need, Outcome, Result, Test, constant, make_utest};

#[derive(Clone, Copy)]
pub struct Sampler {
    pub normalized: bool,
    pub addressing: Constant<u32>,
    pub filter: Constant<u32>,
}

impl Named for Sampler {
    fn name(&self) -> String {
        let coordinates = if self.normalized { "normalized" } else { "unnormalized" };
        let word = |mode: Constant<u32>| mode.1.splitn(3, '_').last().unwrap_or_default().to_lowercase();
        format!("{}::{}::{coordinates}", word(self.filter), word(self.addressing))
    }
}

impl Sampler {
    pub fn nearest(addressing: Constant<u32>) -> Self {
        Self { normalized: false, addressing, filter: constant!(CL_FILTER_NEAREST) }
    }

    /// Every combination that is defined: the repeating modes need normalized coordinates.
    pub fn all() -> Vec<Self> {
        let modes = constant!(
            CL_ADDRESS_NONE,
            CL_ADDRESS_CLAMP_TO_EDGE,
            CL_ADDRESS_CLAMP,
            CL_ADDRESS_REPEAT,
            CL_ADDRESS_MIRRORED_REPEAT
        );
        let mut all = Vec::new();
        for filter in constant!(CL_FILTER_NEAREST, CL_FILTER_LINEAR) {
            all.extend(modes[..3].iter().map(|&addressing| Self { normalized: false, addressing, filter }));
            all.extend(modes.map(|addressing| Self { normalized: true, addressing, filter }));
        }
        all
    }

    pub fn is_linear(self) -> bool {
        self.filter.0 == CL_FILTER_LINEAR
    }

    pub fn create(self, t: &Test) -> Result<Handle> {
        create_sampler(t.context(), self.normalized, self.addressing, self.filter)
    }

    /// The initialiser of a `sampler_t`.
    pub fn literal(self) -> String {
        let normalized = if self.normalized { "TRUE" } else { "FALSE" };
        format!("CLK_NORMALIZED_COORDS_{normalized} | CLK{} | CLK{}", &self.addressing.1[2..], &self.filter.1[2..])
    }

    /// The texels of one axis that an unnormalized coordinate selects, with their weights. `None` is the border.
    pub fn select(self, coordinate: f64, size: usize) -> Vec<(Option<usize>, f64)> {
        let size = size as i64;
        let address = |texel: i64| {
            let texel = match self.addressing.0 {
                CL_ADDRESS_CLAMP_TO_EDGE => texel.clamp(0, size - 1),
                CL_ADDRESS_REPEAT => texel.rem_euclid(size),
                CL_ADDRESS_MIRRORED_REPEAT => texel.rem_euclid(2 * size).min((-1 - texel).rem_euclid(2 * size)),
                _ => texel,
            };
            (0..size).contains(&texel).then_some(texel as usize)
        };
        if !self.is_linear() {
            return vec![(address(coordinate.floor() as i64), 1.0)];
        }
        let first = (coordinate - 0.5).floor();
        let weight = coordinate - 0.5 - first;
        vec![(address(first as i64), 1.0 - weight), (address(first as i64 + 1), weight)]
    }
}

fn expect_state(t: &Test, handle: &Handle, sampler: Sampler) -> Outcome {
    let info = Info::Sampler(handle);
    t.expect_info(info, constant!(CL_SAMPLER_NORMALIZED_COORDS), u32::from(sampler.normalized))?;
    t.expect_info(info, constant!(CL_SAMPLER_ADDRESSING_MODE), sampler.addressing.0)?;
    t.expect_info(info, constant!(CL_SAMPLER_FILTER_MODE), sampler.filter.0)?;
    t.expect_info_address(info, constant!(CL_SAMPLER_CONTEXT), t.context())
}

fn with_properties(t: &Test, list: &[u64]) -> Result<Handle> {
    t.require(Need::OpenCl(2, 0))?;
    create_sampler_with_properties(t.context(), list)
}

type Creation = fn(&Test, Sampler) -> Result<Handle>;

/// A sampler reports the modes that it was created with.
fn sampler_query(t: &Test, Row(_, create): Row<Creation>) -> Outcome {
    Sampler::all().into_iter().try_for_each(|sampler| expect_state(t, &create(t, sampler)?, sampler))
}
make_utest!(
    sampler_query,
    requires = [Need::Images],
    harm = Query,
    unnamed_params = [
        Row::<Creation>("clGetSamplerInfo::clCreateSampler", |t, sampler| sampler.create(t)),
        Row("clGetSamplerInfo::clCreateSamplerWithProperties", |t, sampler| {
            let filter = [CL_SAMPLER_FILTER_MODE, sampler.filter.0];
            let normalized = [CL_SAMPLER_NORMALIZED_COORDS, sampler.normalized.into()];
            let list = [filter, normalized, [CL_SAMPLER_ADDRESSING_MODE, sampler.addressing.0], [0; 2]];
            with_properties(t, &list.concat().into_iter().map(u64::from).collect::<Vec<_>>())
        }),
    ]
);

/// With no properties a sampler is normalized, clamps to the border and takes the nearest texel.
fn sampler_defaults(t: &Test) -> Outcome {
    let default = Sampler { normalized: true, ..Sampler::nearest(constant!(CL_ADDRESS_CLAMP)) };
    expect_state(t, &with_properties(t, &[0])?, default)
}
make_utest!(sampler_defaults, requires = [Need::Images], harm = Query);
