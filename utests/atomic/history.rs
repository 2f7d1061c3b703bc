//! Decides whether the calls on one cell can have happened one after another.

use std::collections::{HashMap, HashSet};

/// One call: the value that it returned, and the value that it must then have left.
#[derive(Clone, Copy)]
pub struct Step {
    pub item: usize,
    pub old: u64,
    pub new: u64,
}

#[derive(Debug, PartialEq)]
pub enum Flaw {
    /// The cell cannot have held the value that this work-item got, or not as often as it was replaced.
    Returned { item: usize, old: u64 },
    /// The calls lead to this value, not to the last one.
    EndsAt(u64),
}

/// With values as nodes and calls as edges, an order of the calls is a path that takes every edge once. By Euler's
/// theorem there is one just if all edges can be reached, and each value is left as often as it is entered.
pub fn flaw(first: u64, last: u64, steps: &[Step]) -> Option<Flaw> {
    let mut successors: HashMap<u64, Vec<u64>> = HashMap::new();
    let mut entered = HashMap::from([(first, 1)]);
    for step in steps {
        successors.entry(step.old).or_default().push(step.new);
        *entered.entry(step.new).or_default() += 1;
    }
    let (mut reached, mut open) = (HashSet::new(), vec![first]);
    while let Some(value) = open.pop() {
        reached.insert(value);
        open.extend(successors.remove(&value).into_iter().flatten());
    }
    for &Step { item, old, .. } in steps {
        let times: &mut i32 = entered.entry(old).or_default();
        *times -= 1;
        if *times < 0 || !reached.contains(&old) {
            return Some(Flaw::Returned { item, old });
        }
    }
    entered.into_iter().find(|&(value, times)| times > 0 && value != last).map(|(value, _)| Flaw::EndsAt(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(first: u64, last: u64, edges: &[(u64, u64)]) -> Option<Flaw> {
        let steps: Vec<Step> = edges.iter().enumerate().map(|(item, &(old, new))| Step { item, old, new }).collect();
        flaw(first, last, &steps)
    }

    #[test]
    fn any_serial_order_is_accepted() {
        assert_eq!(judge(1, 3, &[(1, 3), (2, 1), (2, 2), (1, 2)]), None);
        assert_eq!(judge(7, 7, &[]), None);
    }

    #[test]
    fn lost_updates_invented_values_and_wrong_ends_are_found() {
        assert_eq!(judge(1, 2, &[(1, 2), (1, 2)]), Some(Flaw::Returned { item: 1, old: 1 }));
        assert_eq!(judge(1, 2, &[(1, 2), (9, 9)]), Some(Flaw::Returned { item: 1, old: 9 }));
        assert_eq!(judge(1, 1, &[(1, 2)]), Some(Flaw::EndsAt(2)));
    }
}
