//! Sub-devices: how many there are, and what they say about themselves.
//!
//! Kernel: none
//! Spec: OpenCL API, Partitioning a Device

use super::pair::{binary, context_of, queue_on};
use crate::lifetime::growth::expect_no_growth;
use crate::support::tables::Row;
use crate::threads::mixing::Values;
use cl_utest::api::{Info, SIZE_T, build_program, create_kernel, on, program_with_binary};
use cl_utest::sys::*;
use cl_utest::{
    Constant, Data, Device, NULL, Need, Object, Outcome, Result, Stop, Test, Want, call, constant, make_utest,
};

pub const PARTITIONS: Need = Need::OpenCl(1, 2);

/// A way to partition a device.
#[derive(Clone, Copy)]
pub enum Scheme {
    /// The compute units of each part, from those of the whole.
    Equally(fn(u32) -> u32),
    ByCounts(fn(u32) -> Vec<u32>),
    ByAffinity(u64),
}

const HALVES: Scheme = Scheme::Equally(|units| units / 2);
const UNEVEN: Scheme = Scheme::ByCounts(|units| vec![units - 1, 1]);
const NEXT_DOMAIN: Scheme = Scheme::ByAffinity(CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE);
/// One part with all compute units, which even a device with two can partition again.
const WHOLE: Scheme = Scheme::ByCounts(|units| vec![units]);

const SCHEMES: [Row<Scheme>; 12] = [
    Row("equally::single_units", Scheme::Equally(|_| 1)),
    Row("equally::halves", HALVES),
    Row("equally::with_remainder", Scheme::Equally(|units| units / 2 + 1)),
    Row("by_counts::uneven", UNEVEN),
    Row("by_counts::one_unit", Scheme::ByCounts(|_| vec![1])),
    Row("by_counts::whole", WHOLE),
    Row("by_affinity::numa", Scheme::ByAffinity(CL_DEVICE_AFFINITY_DOMAIN_NUMA)),
    Row("by_affinity::l4_cache", Scheme::ByAffinity(CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE)),
    Row("by_affinity::l3_cache", Scheme::ByAffinity(CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE)),
    Row("by_affinity::l2_cache", Scheme::ByAffinity(CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE)),
    Row("by_affinity::l1_cache", Scheme::ByAffinity(CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE)),
    Row("by_affinity::next_partitionable", NEXT_DOMAIN),
];

pub fn compute_units(device: &Device) -> Result<u32> {
    device.info(CL_DEVICE_MAX_COMPUTE_UNITS)
}

pub fn lists(device: &Device, partition_type: isize) -> Result<bool> {
    Ok(device.supports(PARTITIONS)
        && device.info_list::<isize>(CL_DEVICE_PARTITION_PROPERTIES)?.contains(&partition_type))
}

/// Skips unless the device can be partitioned in this way.
pub fn require_type(device: &Device, Constant(partition_type, name): Constant<isize>) -> Outcome {
    let can_split = lists(device, partition_type)? && compute_units(device)? > 1;
    if can_split { Ok(()) } else { Err(Stop::skip(format!("needs {name}"))) }
}

impl Scheme {
    /// At least two sub-devices, by the first scheme that the device has.
    pub fn any(device: &Device) -> Result<Vec<Device>> {
        let mut attempts = [HALVES, UNEVEN, NEXT_DOMAIN].into_iter().map(|scheme| scheme.apply(device));
        attempts.find(|parts| !matches!(parts, Err(Stop::Skip(_)))).unwrap_or(Err(Stop::skip("needs sub-devices")))
    }

    /// The properties without their last 0, and the compute units of each part where the scheme says.
    fn plan(self, device: &Device) -> Result<(Vec<isize>, Option<Vec<u32>>)> {
        let units = compute_units(device)?;
        let (properties, parts) = match self {
            Self::Equally(size) => {
                require_type(device, constant!(CL_DEVICE_PARTITION_EQUALLY))?;
                let size = size(units);
                (vec![CL_DEVICE_PARTITION_EQUALLY, size as isize], vec![size; (units / size) as usize])
            }
            Self::ByCounts(counts) => {
                require_type(device, constant!(CL_DEVICE_PARTITION_BY_COUNTS))?;
                let list = counts(units).into_iter().map(|count| count as isize);
                ([CL_DEVICE_PARTITION_BY_COUNTS].into_iter().chain(list).chain([0]).collect(), counts(units))
            }
            Self::ByAffinity(domain) => {
                require_type(device, constant!(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN))?;
                if device.info::<u64>(CL_DEVICE_PARTITION_AFFINITY_DOMAIN)? & domain == 0 {
                    return Err(Stop::skip("needs this affinity domain"));
                }
                return Ok((vec![CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, domain as isize], None));
            }
        };
        if parts.len() > device.info::<u32>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)? as usize {
            return Err(Stop::skip("needs more sub-devices"));
        }
        Ok((properties, Some(parts)))
    }

    fn apply(self, device: &Device) -> Result<Vec<Device>> {
        let (properties, sizes) = self.plan(device)?;
        match device.sub_devices(&properties) {
            // Nothing promises a partition into one part, nor that a domain divides this device.
            Err(Stop::Refused { code: CL_DEVICE_PARTITION_FAILED, .. })
                if sizes.is_none_or(|sizes| sizes.len() == 1) =>
            {
                Err(Stop::skip("needs a device that can be partitioned so"))
            }
            parts => parts,
        }
    }

    /// Partitions `parent`, and checks the number, the compute units and the parent of the parts.
    fn expect_parts(self, t: &Test, parent: &Device) -> Result<Vec<Device>> {
        let (parts, (_, sizes)) = (self.apply(parent)?, self.plan(parent)?);
        if let Some(sizes) = &sizes {
            t.premise(|| t.expect_eq("the number of sub-devices", parts.len(), sizes.len()))?;
        }
        let mut units = 0;
        for (index, part) in parts.iter().enumerate() {
            t.expect_info_address(Info::Device(part), constant!(CL_DEVICE_PARENT_DEVICE), parent)?;
            let name = constant!(CL_DEVICE_MAX_COMPUTE_UNITS);
            sizes.iter().try_for_each(|sizes| t.expect_info(Info::Device(part), name, sizes[index]))?;
            units += compute_units(part)?;
        }
        t.expect_eq("whether the parts fit in the parent", (1..=compute_units(parent)?).contains(&units), true)?;
        Ok(parts)
    }
}

/// A partition gives the sub-devices that it asks for, which share their parent's platform, type and extensions, and
/// can be split no further than their compute units allow.
///
/// Table: SCHEMES
fn partition(t: &Test, Row(_, scheme): Row<Scheme>) -> Outcome {
    for part in scheme.expect_parts(t, t.device())? {
        let (info, units) = (Info::Device(&part), compute_units(&part)?);
        t.expect_info_address(info, constant!(CL_DEVICE_PLATFORM), &t.device().platform)?;
        t.expect_eq("the type", (part.kind ^ t.device().kind) & !CL_DEVICE_TYPE_DEFAULT, 0)?;
        t.expect_eq("the extensions", &part.capabilities, &t.device().capabilities)?;
        let most = info.get::<u32>(constant!(CL_DEVICE_PARTITION_MAX_SUB_DEVICES))?;
        t.check(&most).title("CL_DEVICE_PARTITION_MAX_SUB_DEVICES").each(|_| Want::Between(0, units))?;
    }
    Ok(())
}
make_utest!(partition, requires = [PARTITIONS], params = SCHEMES);

/// A sub-device reports the properties that made it, with the domain that was chosen for the next partitionable one.
///
/// Table: SCHEMES
fn partition_type(t: &Test, Row(_, scheme): Row<Scheme>) -> Outcome {
    let mut expected: Vec<_> = scheme.plan(t.device())?.0.into_iter().map(|n| Want::Exactly(n as u64)).collect();
    if matches!(scheme, Scheme::ByAffinity(CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE)) {
        expected[1] = Want::AnyOf((0..5).map(|domain| Want::Exactly(1 << domain)).collect());
    }
    for part in scheme.apply(t.device())? {
        let answer = Info::Device(&part).get::<isize>(constant!(CL_DEVICE_PARTITION_TYPE))?;
        // Whether the list's last 0 is part of the answer is left open.
        let has_room = (expected.len()..=expected.len() + 1).contains(&answer.len());
        t.premise(|| t.expect_eq("whether the answer is as long as the properties", has_room, true))?;
        let property = |index: usize| expected.get(index).cloned().unwrap_or(Want::Exactly(0));
        t.check(&answer).title("CL_DEVICE_PARTITION_TYPE").each_as(SIZE_T, property)?;
    }
    Ok(())
}
make_utest!(partition_type, requires = [PARTITIONS], harm = Query, params = SCHEMES);

/// Runs the binary of the device under test on one of its descendants, in a context of that alone.
fn expect_runs(t: &Test, device: &Device) -> Outcome {
    let (binary, context) = (binary(t)?, context_of(&[device])?);
    let (program, queue) = (program_with_binary(&context, device, &binary, None)?, queue_on(&context, device)?);
    build_program(&program, &[], None, None)?;
    let mut values = Values::new(t, &context)?;
    values.mix(on(&queue), &create_kernel(&program, "mix_in")?, 3)?;
    values.expect(t, "the kernel's results", on(&queue))
}

/// Each sub-device runs the binary of its root device.
///
/// Kernel: threads.cl mix_in
fn sub_device_runs_root_binary(t: &Test) -> Outcome {
    Scheme::any(t.device())?.into_iter().take(3).try_for_each(|part| expect_runs(t, &part))
}
make_utest!(sub_device_runs_root_binary, requires = [PARTITIONS]);

/// A sub-device can be partitioned again, and its parts work after it has been released.
///
/// Kernel: threads.cl mix_in
fn nested(t: &Test, Row(_, scheme): Row<Scheme>) -> Outcome {
    let outer = if compute_units(t.device())? > 2 { UNEVEN } else { WHOLE };
    let parent = outer.apply(t.device())?.into_iter().next().ok_or_else(|| Stop::fail("a partition has no parts"))?;
    let parts = scheme.expect_parts(t, &parent)?;
    drop(parent);
    parts.last().iter().try_for_each(|part| expect_runs(t, part))
}
make_utest!(nested, requires = [PARTITIONS], params = [Row("equally", HALVES), Row("by_counts", UNEVEN)]);

/// With room to spare, `clCreateSubDevices` gives the count that it announced, and leaves the spare entries alone.
fn spare_room(t: &Test) -> Outcome {
    let (mut properties, sizes) = HALVES.plan(t.device())?;
    properties.push(0);
    let (mut list, mut count) = (Data::<usize>::poisoned(5), Data::<u32>::poisoned(1));
    // SAFETY: the properties are terminated, and the list is as long as the call says.
    unsafe { call!(clCreateSubDevices(t.device(), &properties[..], 5, &mut list, &mut count)) }?;
    let parts = sizes.map_or(0, |sizes| sizes.len());
    t.premise(|| t.check(&count).title("num_devices_ret").each(|_| parts as u32))?;
    let _owners = t.device().adopt_sub_devices(&list, parts)?;
    let entry = |index| (index >= parts).then(|| cl_utest::poison::<usize>() as u64);
    t.check(&list).title("the spare entries").each_as(SIZE_T, entry)
}
make_utest!(spare_room, requires = [PARTITIONS], harm = Query);

/// Retains and releases change the reference count of that one sub-device.
fn sub_device_reference_count(t: &Test) -> Outcome {
    let (parts, name) = (Scheme::any(t.device())?, constant!(CL_DEVICE_REFERENCE_COUNT));
    let expect = |counts: [u32; 2]| {
        parts.iter().zip(counts).try_for_each(|(part, count)| t.expect_info(Info::Device(part), name, count))
    };
    expect([1, 1])?;
    let references = [parts[0].handle().retain()?, parts[0].handle().retain()?];
    expect([3, 1])?;
    references.into_iter().try_for_each(|reference| reference.release())?;
    expect([1, 1])
}
make_utest!(sub_device_reference_count, requires = [PARTITIONS], harm = Query);

/// A root device has no parent and no partition type, and a reference count of 1 that nothing changes.
fn root_device(t: &Test) -> Outcome {
    let (device, count) = (t.device(), constant!(CL_DEVICE_REFERENCE_COUNT));
    let _parts = match Scheme::any(device) {
        Err(Stop::Skip(_)) => Vec::new(),
        parts => parts?,
    };
    t.expect_info_address(Info::Device(device), constant!(CL_DEVICE_PARENT_DEVICE), NULL)?;
    if Info::Device(device).size(constant!(CL_DEVICE_PARTITION_TYPE))? > 0 {
        t.expect_info(Info::Device(device), constant!(CL_DEVICE_PARTITION_TYPE), 0_isize)?;
    }
    // SAFETY: no host memory is passed.
    unsafe { call!(clRetainDevice(device)) }?;
    t.expect_info(Info::Device(device), count, 1_u32)?;
    // SAFETY: no host memory is passed.
    unsafe { call!(clReleaseDevice(device)) }?;
    t.expect_info(Info::Device(device), count, 1_u32)
}
make_utest!(root_device, requires = [PARTITIONS], harm = Query);

/// Sub-devices that are released give their memory back.
fn partitions_do_not_grow(t: &Test) -> Outcome {
    expect_no_growth(t, |_| Scheme::any(t.device()).map(drop))
}
make_utest!(partitions_do_not_grow, requires = [PARTITIONS]);
