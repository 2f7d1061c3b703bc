//! Cuts a launch down to the work-item or the work-group that got the first wrong value.

use crate::model::trace::{Argument, Call, Element, Expectation, Script, Separable, Statement};
use crate::model::{Id, ObjectKind};
use crate::repro::body::Body;
use crate::repro::calls;
use std::collections::HashMap;
use std::ops::Range;

/// The positions of arguments of `clEnqueueNDRangeKernel`.
const OFFSET: usize = 3;
const GLOBAL: usize = 4;
const LOCAL: usize = 5;
/// The positions of the size in `clCreateBuffer` and in `clEnqueueReadBuffer`.
const CREATED_SIZE: usize = 2;
const READ_SIZE: usize = 4;

/// Leaves the body as it is, and gives none, unless the case has said that its last launch is separable.
pub fn launch(body: &mut Body, parts: Separable) -> Option<()> {
    let parts = body.hints.separable?.max(parts);
    let script = &body.script;
    let (position, bindings) = calls::launches(script).pop()?;
    let call = script.statements[position].call().filter(|call| sizes(call, OFFSET).is_empty())?;
    let (global, local) = (sizes(call, GLOBAL), sizes(call, LOCAL));
    let part = if parts == Separable::WorkItems { vec![1; global.len()] } else { local.clone() };
    let count = count_in_a_row(&global, &part)?;

    // For each buffer, and each array with its contents, the size of one part's share.
    let mut shares: HashMap<Id, usize> = HashMap::new();
    for buffer in bindings.values().filter_map(|&at| script.statements[at].call()?.object(3)) {
        let Some(creation) = script.creation(buffer).filter(|call| call.is("clCreateBuffer")) else { continue };
        let size = body.hints.guard_bands.get(&buffer).copied().or(creation.number(CREATED_SIZE).map(|it| it as usize));
        let share = size.filter(|size| size.is_multiple_of(count))? / count;
        shares.extend([(buffer, share), (creation.contents()?, share)]);
    }
    for (at, statement) in script.statements.iter().enumerate() {
        let Some(call) = statement.call() else { continue };
        let Some(buffer) = call.ids().into_iter().find(|id| id.kind == ObjectKind::Memory && shares.contains_key(id))
        else {
            continue;
        };
        if at > position && call.is("clEnqueueReadBuffer") && call.number(3) == Some(0) {
            shares.insert(call.transfer()?.host, shares[&buffer]);
        } else if call.result != Some(buffer) && !bindings.values().any(|&bound| bound == at) {
            return None;
        }
    }
    let &Statement::Expect(Expectation::Element { memory, element, index, .. }) =
        script.statements.get(script.verdict)?
    else {
        return None;
    };
    let number = (index * element.size()).checked_div(*shares.get(&memory)?).filter(|&number| number < count)?;
    let kept: HashMap<Id, Range<usize>> =
        shares.iter().map(|(&id, size)| (id, number * size..(number + 1) * size)).collect();

    let elements = kept[&memory].start / element.size()..kept[&memory].end / element.size();
    body.hints.wanted = body.hints.wanted.take().and_then(|all| Some(all.get(elements)?.to_vec()));
    body.hints.guard_bands.retain(|buffer, _| !kept.contains_key(buffer));
    cut_memory(&mut body.script, &kept)?;
    let Statement::Call { call, .. } = &mut body.script.statements[position] else { return None };
    let part = Argument::List(Element::Size, part.iter().map(|&size| Argument::Unsigned(size as u64)).collect());
    if !local.is_empty() {
        call.arguments[LOCAL].1 = part.clone();
    }
    call.arguments[GLOBAL].1 = part;
    body.remark = Some(match parts {
        Separable::WorkItems => format!("Only work-item {number} is launched here."),
        Separable::WorkGroups => format!("Only work-group {number} is launched here."),
    });
    Some(())
}

pub fn sizes(launch: &Call, position: usize) -> Vec<usize> {
    let items = launch.argument(position).map_or(&[][..], Argument::items);
    items.iter().filter_map(|size| Some(size.unsigned()? as usize)).collect()
}

/// How many parts of this shape there are, if the work-items of each have linear ids in a row.
fn count_in_a_row(global: &[usize], part: &[usize]) -> Option<usize> {
    let is_whole = part.len() == global.len() && global.iter().zip(part).all(|(all, one)| all.is_multiple_of(*one));
    let first_cut = global.iter().zip(part).position(|(all, one)| all != one)?;
    let is_in_a_row = part[first_cut + 1..].iter().all(|&size| size == 1);
    (is_whole && is_in_a_row).then(|| global.iter().product::<usize>() / part.iter().product::<usize>())
}

/// Leaves only these bytes of each buffer and array.
fn cut_memory(script: &mut Script, kept: &HashMap<Id, Range<usize>>) -> Option<()> {
    let cut = |bytes: &[u8], range: &Range<usize>| bytes.iter().skip(range.start).take(range.len()).copied().collect();
    for data in &mut script.host_data {
        if let Some(range) = kept.get(&data.id) {
            (data.bytes, data.size) = (cut(&data.bytes, range), range.len());
        }
    }
    let mut read = Vec::new();
    script.statements.retain_mut(|statement| {
        let Some(range) = statement.ids().iter().find_map(|id| kept.get(id)) else { return true };
        let size = Argument::Unsigned(range.len() as u64);
        match statement {
            Statement::Call { call, .. } if call.is("clCreateBuffer") => call.arguments[CREATED_SIZE].1 = size,
            Statement::Call { call, .. } if call.is("clEnqueueReadBuffer") => {
                call.arguments[READ_SIZE].1 = size;
                read.extend(call.payload());
            }
            Statement::Given(given) => given.bytes = cut(&given.bytes, range),
            Statement::Expect(Expectation::Element { element, index, .. }) => {
                let is_kept = range.contains(&(*index * element.size()));
                *index = index.saturating_sub(range.start / element.size());
                return is_kept;
            }
            _ => {}
        }
        true
    });
    // The reads overwrite all of it.
    read.into_iter().try_for_each(|id| script.data_mut(id).map(|data| data.bytes.clear()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_parts_with_ids_in_a_row_are_counted() {
        assert_eq!(count_in_a_row(&[32, 102], &[32, 2]), Some(51));
        assert_eq!(count_in_a_row(&[6, 2], &[1, 1]), Some(12));
        assert_eq!(count_in_a_row(&[64, 4], &[32, 2]), None);
        assert_eq!(count_in_a_row(&[10], &[4]), None);
        assert_eq!(count_in_a_row(&[10], &[]), None);
    }
}
