//! Puts the shards of a run back together.

use std::collections::HashMap;

use super::differences;
use super::results::Run;
use crate::exit::Fatal;

/// Far above any CI matrix; keeps a damaged header from listing billions of missing shards.
const MAX_SHARDS: u32 = 1 << 16;

/// Returns the runs that `parts` make up, in the order of their first parts.
pub fn merge(parts: Vec<Run>) -> Result<Vec<Run>, Fatal> {
    let mut groups: Vec<Vec<Run>> = Vec::new();
    for part in parts {
        if let Some([index, count]) = part.header.shard
            && !((1..=count).contains(&index) && count <= MAX_SHARDS)
        {
            return Err(Fatal::usage(format!("{}: there is no shard {index}/{count}", part.sources[0])));
        }
        // The machines of a CI matrix may differ in their CPU, and so in the device's name.
        let with_room = groups.iter_mut().filter(|group| group.iter().all(|member| are_siblings(member, &part)));
        match with_room.min_by_key(|group| group[0].header.device != part.header.device) {
            Some(group) => group.push(part),
            None => groups.push(vec![part]),
        }
    }
    refuse_near_misses(&groups)?;
    groups.into_iter().map(join).collect()
}

/// Shards that would complete each other, if only they were of one run, are a mistake and no comparison.
fn refuse_near_misses(groups: &[Vec<Run>]) -> Result<(), Fatal> {
    for (position, group) in groups.iter().enumerate() {
        let completes = |other: &&Vec<Run>| other.iter().all(|b| group.iter().all(|a| are_other_parts(a, b)));
        let Some(other) = groups[position + 1..].iter().find(completes) else { continue };
        for (a, b) in group.iter().flat_map(|a| other.iter().map(move |b| (a, b))) {
            let differences = differences::in_all(&a.header, &b.header);
            if !differences.is_empty() && (a.header.conditions.is_some() || b.header.conditions.is_some()) {
                let (a, b, differences) = (a.label(), b.label(), differences.join(" and "));
                return Err(Fatal::usage(format!(
                    "{a} and {b} are not shards of one run: they differ in {differences}"
                )));
            }
        }
    }
    Ok(())
}

fn are_other_parts(a: &Run, b: &Run) -> bool {
    a.header
        .shard
        .zip(b.header.shard)
        .is_some_and(|([a_index, a_count], [b_index, b_count])| a_index != b_index && a_count == b_count)
}

fn are_siblings(a: &Run, b: &Run) -> bool {
    are_other_parts(a, b) && differences::in_all(&a.header, &b.header).is_empty()
}

fn join(mut shards: Vec<Run>) -> Result<Run, Fatal> {
    let Some([_, count]) = shards[0].header.shard else { return Ok(shards.remove(0)) };
    let mut homes = HashMap::new();
    for shard in &shards {
        for record in shard.case_records() {
            if let Some(first) = homes.insert(&record.name, &shard.sources[0]) {
                let (name, second) = (&record.name, &shard.sources[0]);
                return Err(Fatal::usage(format!(
                    "{first} and {second} are not shards of one run: both have {name:?}"
                )));
            }
        }
    }

    let loaded = shards.iter().find(|shard| shard.header.capabilities().is_some()).unwrap_or(&shards[0]);
    let mut run = Run { header: loaded.header.clone(), ..Run::default() };
    run.header.shard = None;
    run.missing_shards =
        (1..=count).filter(|&index| shards.iter().all(|shard| shard.header.shard != Some([index, count]))).collect();
    let mut devices: Vec<_> = shards.iter().map(|shard| shard.header.device.as_str()).collect();
    devices.sort_unstable();
    devices.dedup();
    run.header.device = devices.join(" and ");
    for shard in shards {
        if let Some((whole, part)) = run.header.conditions.as_mut().zip(shard.header.conditions.as_ref()) {
            whole.later_driver_files.extend(part.later_driver_files.clone());
            // What any shard lacked, its cases went without.
            if let Some((whole, part)) = whole.capabilities.as_mut().zip(part.capabilities.as_ref()) {
                whole.narrow_to(part);
            }
        }
        run.cases = run.cases.saturating_add(shard.cases.max(shard.case_records().count()));
        for record in shard.records {
            if !run.repeats(&record) {
                run.records.push(record);
            }
        }
        run.sources.extend(shard.sources);
    }
    Ok(run)
}
