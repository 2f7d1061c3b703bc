//! Drops the statements that have no bearing on the last one, such as launches that passed.

use crate::cl::trace::START_CAPTURE;
use std::collections::HashSet;

/// Commands on these do not change what later commands compute.
const INERT: [&str; 4] = ["program", "kernel", "queue", "context"];

/// The `declared` variables that some C mentions.
pub fn variables<'a>(code: &'a str, declared: &HashSet<&str>) -> Vec<&'a str> {
    let words = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| declared.contains(word)).collect()
}

fn prefix(variable: &str) -> &str {
    variable.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// Which statements to keep so that those from `first_needed` on behave as they did.
///
/// A launch's arguments were set by earlier statements, so each run of `clSetKernelArg` is judged
/// as one with the statement after it.
pub fn needed(statements: &[&str], first_needed: usize, declared: &HashSet<&str>) -> Vec<bool> {
    // What a launch prints is in no variable, so everything since the latest capture began may matter.
    let capture = statements.iter().take(first_needed).rposition(|code| code.starts_with(START_CAPTURE));
    let first_needed = capture.unwrap_or(first_needed);
    let read_only: HashSet<&str> = statements
        .iter()
        .filter(|code| code.contains("CL_MEM_READ_ONLY"))
        .filter_map(|code| created(code, declared))
        .collect();
    let indices: Vec<usize> = (0..statements.len()).collect();
    let groups: Vec<&[usize]> = indices.chunk_by(|&a, _| statements[a].contains("clSetKernelArg")).collect();
    let mut keep = vec![false; statements.len()];
    let mut wanted: HashSet<&str> = HashSet::new();
    // A later statement can tie two earlier ones together (a sub-buffer, a map), so repeat to a fixed point.
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for group in groups.iter().rev().filter(|group| !keep[group[0]]).collect::<Vec<_>>() {
            let mentioned: Vec<&str> = group.iter().flat_map(|&index| variables(statements[index], declared)).collect();
            let last = statements[group[group.len() - 1]];
            let launches = last.contains("clEnqueueNDRangeKernel");
            let affected: Vec<&str> = mentioned
                .iter()
                .copied()
                .filter(|name| !(INERT.contains(&prefix(name)) || launches && read_only.contains(name)))
                .collect();
            let matters = match created(last, declared) {
                Some(name) if INERT.contains(&prefix(name)) => wanted.contains(name),
                _ if affected.is_empty() => mentioned.iter().all(|name| wanted.contains(name)),
                _ => affected.iter().any(|name| wanted.contains(name)),
            };
            if matters || last.starts_with("GIVEN") || group[group.len() - 1] >= first_needed {
                group.iter().for_each(|&index| keep[index] = true);
                wanted.extend(mentioned);
                changed = true;
            }
        }
    }
    keep
}

fn created<'a>(code: &'a str, declared: &HashSet<&str>) -> Option<&'a str> {
    code.split_once(" = cl").and_then(|(left, _)| variables(left, declared).pop())
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_earlier_launch_into_another_buffer_is_dropped() {
        let statements = [
            "kernel1 = clCreateKernel(program0)",
            "buffer2 = clCreateBuffer(CL_MEM_READ_ONLY)",
            "buffer3 = clCreateBuffer()",
            "clSetKernelArg(kernel1, &buffer2)",
            "clSetKernelArg(kernel1, &buffer3)",
            "clEnqueueNDRangeKernel(kernel1)",
            "buffer4 = clCreateBuffer()",
            "clSetKernelArg(kernel1, &buffer2)",
            "clSetKernelArg(kernel1, &buffer4)",
            "clEnqueueNDRangeKernel(kernel1)",
            "clEnqueueReadBuffer(buffer4, data5)",
            "EXPECT(data5)",
        ];
        let declared = ["program0", "kernel1", "buffer2", "buffer3", "buffer4", "data5"].into();
        let dropped: Vec<usize> =
            (0..).zip(super::needed(&statements, 11, &declared)).filter(|kept| !kept.1).map(|kept| kept.0).collect();
        assert_eq!(dropped, [2, 3, 4, 5]);
    }
}
