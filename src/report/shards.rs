//! Puts the shards of a run back together.

use std::collections::HashMap;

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
    groups.into_iter().map(join).collect()
}

fn are_siblings(a: &Run, b: &Run) -> bool {
    let (a, b) = (&a.header, &b.header);
    let (Some([a_index, a_count]), Some([b_index, b_count])) = (a.shard, b.shard) else { return false };
    a_index != b_index && (a_count, &a.driver, a.seed) == (b_count, &b.driver, b.seed)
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

    let mut run = Run { header: shards[0].header.clone(), ..Run::default() };
    run.header.shard = None;
    run.missing_shards =
        (1..=count).filter(|&index| shards.iter().all(|shard| shard.header.shard != Some([index, count]))).collect();
    let mut devices: Vec<_> = shards.iter().map(|shard| shard.header.device.as_str()).collect();
    devices.sort_unstable();
    devices.dedup();
    run.header.device = devices.join(" and ");
    for shard in shards {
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
