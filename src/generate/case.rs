//! Runs one generated kernel on the device, and compares its buffers with the host's.

use super::Generated;
use super::evaluate::{Lanes, evaluate, lanes_of_width};
use super::feature::{DeviceCaps, Feature};
use super::fitness::{counts_absent_lanes, require_memory};
use super::invent::invent;
use super::plan::{Plan, Query, Space};
use super::render::{KERNEL, LANE_RADIX, LARGEST_LANE, Printer};
use crate::case::registry::Body;
use crate::{Arg, Buffer, Outcome, Result, Source, Stop, Test, Want};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The title of the check that a kernel has recorded its sub-groups.
pub const LANES_CHECK: &str = "lanes";

impl Generated {
    pub fn body(&self) -> Body {
        match self.clone() {
            Self::Invented(recipe) => Rc::new(move |t| run(t, &invent(&recipe, &DeviceCaps::of(t.device())))),
            Self::Described(plan) => Rc::new(move |t| run(t, &plan)),
        }
    }
}

fn run(t: &Test, plan: &Plan) -> Outcome {
    let printer = Printer::new(plan);
    require_memory(t, plan, &printer.usage)?;
    let source = Source::shareable("generated.cl", printer.source(), KERNEL, printer.names());
    // Warnings about pointless code would drown what else the driver prints.
    let kernel = t.kernel(source.option(plan.build_options()).option("-w"))?;
    let ids = printer.usage.arguments(plan);
    let contents: Vec<Vec<u8>> =
        ids.iter().map(|&id| plan.layout(plan.variables[id].ty).encode(&plan.initial(id))).collect();
    let contents: Vec<&[u8]> = contents.iter().map(Vec::as_slice).collect();
    let mut buffers = BTreeMap::new();
    for (&id, bytes) in ids.iter().zip(&contents) {
        match plan.variables[id].space {
            Space::Argument => None,
            Space::Global => buffers.insert(id, t.buffer(bytes)?),
            _ => buffers.insert(id, t.input(bytes)?),
        };
    }
    let recorded =
        printer.usage.has(Feature::SubGroups).then(|| t.output::<u32>(plan.launch.elements())).transpose()?;
    let given = ids.iter().zip(&contents).map(|(id, bytes)| buffers.get(id).map_or(bytes as &dyn Arg, |buffer| buffer));
    let arguments: Vec<&dyn Arg> = given.chain(recorded.iter().map(|buffer| buffer as &dyn Arg)).collect();
    kernel.launch(plan.launch.range(), arguments.as_slice())?;

    let own = plan.launch.own_elements();
    let lanes = recorded
        .as_ref()
        .map_or_else(|| Ok(lanes_of_width(plan, 1)), |buffer| t.premise(|| read_lanes(t, plan, buffer)))?;
    let expected = evaluate(plan, &lanes).map_err(|why| {
        // Whether floating-point results are certain depends on the values, and so on the device's sub-groups.
        if recorded.is_some() && printer.usage.has_floats() {
            return Stop::skip(format!("needs other sub-groups: with these, {why}"));
        }
        Stop::fail(format!("the generator is at fault: {why}"))
    })?;
    for (id, leaves) in expected {
        let ty = plan.variables[id].ty;
        let (layout, data) = (plan.layout(ty), buffers[&id].read()?);
        let bytes = layout.encode(&leaves);
        if data.peek() != bytes
            && printer.usage.queries.contains(&Query::SubGroupSize)
            && crate::untraced(|| counts_absent_lanes(t, plan))?
        {
            return Err(Stop::skip("needs get_sub_group_size to count only the work-items that exist"));
        }
        let element = ty.shown_as();
        let units = layout.size / element.size();
        let owner = |index: usize| own.iter().position(|&element| element == index / units).unwrap_or(usize::MAX);
        let mut check = t.check(&data).title(printer.name(id)).item_of(owner);
        if recorded.is_some() {
            check = check.lane_of(|item| lanes[item]);
        }
        let values: Vec<u64> = element.decode(&bytes).collect();
        check.each_as(element, |index| values[index])?;
    }
    Ok(())
}

/// The sub-groups that the kernel says it had. Whether their sizes obey the rules is for other tests.
fn read_lanes(t: &Test, plan: &Plan, buffer: &Buffer<u32>) -> Result<Vec<[u32; 2]>> {
    let data = buffer.read()?;
    let own = plan.launch.own_elements();
    t.check(&data)
        .title(LANES_CHECK)
        .each(|element| if own.contains(&element) { Want::Between(0, LARGEST_LANE) } else { Want::Undefined })?;
    let lane = |element: usize| [data.peek()[element] / LANE_RADIX, data.peek()[element] % LANE_RADIX];
    let lanes: Vec<[u32; 2]> = own.into_iter().map(lane).collect();
    for items in plan.launch.range().groups() {
        let mut group: Vec<[u32; 2]> = items.iter().map(|&item| lanes[item]).collect();
        group.sort_unstable();
        if !is_numbered(&group) {
            t.expect(false, || format!("sub-groups or their lanes are not numbered from 0 up: {group:?}"))?;
        }
    }
    Ok(lanes)
}

fn is_numbered(sorted: &Lanes) -> bool {
    let follows =
        |&[[sub_group, lane], next]: &[[u32; 2]; 2]| next == [sub_group, lane + 1] || next == [sub_group + 1, 0];
    sorted[0] == [0, 0] && sorted.array_windows().all(follows)
}
