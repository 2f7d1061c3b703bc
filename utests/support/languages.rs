//! Spreads the device's OpenCL C versions over the cases of a matrix.
//!
//! The version decides which declarations and overloads a kernel gets, and some drivers take their newest where no
//! `-cl-std` is given. Only cases of one version can share a program, so neighbours in a table should have one turn.

use super::address_space::AddressSpace;
use cl_utest::{Kernel, Outcome, Source, Test, Type, Version};

/// The versions that a case may be built as. A default run takes the one whose turn it is, and `--thorough` all.
#[derive(Clone, Copy)]
pub struct Languages {
    since: Version,
    turn: usize,
    sweeps: bool,
}

impl Languages {
    /// A default run gives no `-cl-std`.
    pub const UNNAMED: Self = Self::in_turn(0);
    /// A default run takes OpenCL C 1.2, which has no generic address space.
    pub const V1_2: Self = Self::in_turn(1);
    /// The device's newest version and no other.
    pub const NEWEST: Self = Self::AS_WRITTEN.since(Version(2, 0));
    /// What the source says and no other.
    pub const AS_WRITTEN: Self = Self::UNNAMED.without_sweep();

    /// The turns go round: no `-cl-std`, each version from 1.2 up, and 1.1.
    pub const fn in_turn(turn: usize) -> Self {
        Self { since: Version(1, 1), turn, sweeps: true }
    }

    /// For a table that goes through the types in their order.
    pub fn by_type(element: Type) -> Self {
        Self::in_turn(match element {
            Type::Int | Type::Uint | Type::Long | Type::Ulong => 0,
            Type::Float => 1,
            Type::Double => 2,
            Type::Char | Type::Uchar | Type::Short | Type::Ushort => 3,
            Type::Half => 4,
        })
    }

    /// Reaches a builtin's overload for this space. A language that has the generic space converts other pointers to
    /// it, but for those to constant memory.
    pub fn reaching(space: AddressSpace) -> Self {
        match space {
            AddressSpace::Generic => Self::UNNAMED.since(Version(2, 0)),
            AddressSpace::Constant => Self::UNNAMED,
            _ => Self::V1_2,
        }
    }

    /// Leaves older versions out. From 2.0 on, the first turn is that of the newest.
    pub const fn since(self, since: Version) -> Self {
        let is_newer = since.0 > self.since.0 || since.0 == self.since.0 && since.1 > self.since.1;
        if is_newer { Self { since, ..self } } else { self }
    }

    /// Keeps to the version whose turn it is, also with `--thorough`.
    pub const fn without_sweep(self) -> Self {
        Self { sweeps: false, ..self }
    }

    /// `None` stands for no `-cl-std`. The version whose turn it is comes first.
    fn choose(self, offered: &[Version], thorough: bool) -> Vec<Option<Version>> {
        let newest = offered.last().copied();
        let mut round = vec![if self.needs_2_0() { newest } else { None }];
        let (old, new) = offered.split_at(offered.partition_point(|&version| version < Version(1, 2)));
        let others = new.iter().chain(old).map(|&version| Some(version));
        round.extend(others.filter(|&version| !self.needs_2_0() || version >= Some(self.since) && version != newest));
        // Leaving 1.1 out of the round would move a case away from its neighbours in every later turn.
        let turn = self.turn % round.len();
        round.rotate_left(turn);
        round.retain(|&version| version.is_none() || version == newest || version >= Some(self.since));
        round.truncate(if thorough && self.sweeps { round.len() } else { 1 });
        round
    }

    fn needs_2_0(self) -> bool {
        self.since >= Version(2, 0)
    }

    /// Builds the sources in each version, and checks one version's kernels after another's. A failure ends the sweep,
    /// so that a bug that all versions have is reported once.
    pub fn each_set(
        self,
        t: &Test,
        sources: impl IntoIterator<Item = Source>,
        mut check: impl FnMut(&[Kernel]) -> Outcome,
    ) -> Outcome {
        let sources: Vec<Source> = sources.into_iter().collect();
        let built_as = |version, source: &Source| match version {
            Some(version) if self.needs_2_0() => source.clone().language(version),
            Some(version) => source.clone().preferring_language(version),
            None => source.clone(),
        };
        let versions = self.choose(&t.device().languages, t.thorough());
        let all = versions.into_iter().flat_map(|version| sources.iter().map(move |source| built_as(version, source)));
        for kernels in t.kernels(all)?.chunks(sources.len()) {
            check(kernels)?;
            if t.has_failed() {
                break;
            }
        }
        Ok(())
    }

    /// As [`each_set`](Self::each_set), for one kernel.
    pub fn each(self, t: &Test, source: Source, mut check: impl FnMut(&Kernel) -> Outcome) -> Outcome {
        self.each_set(t, [source], |kernels| check(&kernels[0]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OFFERED: [Version; 4] = [Version(1, 1), Version(1, 2), Version(2, 0), Version(3, 0)];

    #[test]
    fn the_turns_meet_what_a_thorough_run_does() {
        let turns: Vec<_> = (0..5).flat_map(|turn| Languages::in_turn(turn).choose(&OFFERED, false)).collect();
        assert_eq!(turns, [None, Some(OFFERED[1]), Some(OFFERED[2]), Some(OFFERED[3]), Some(OFFERED[0])]);
        assert_eq!(Languages::UNNAMED.choose(&OFFERED, true), turns);
    }

    #[test]
    fn no_version_is_older_than_the_case_needs() {
        assert_eq!(Languages::in_turn(4).since(Version(1, 2)).choose(&OFFERED, false), [None]);
        assert_eq!(Languages::V1_2.since(Version(2, 0)).choose(&OFFERED, true), [Some(OFFERED[2]), Some(OFFERED[3])]);
        assert_eq!(Languages::NEWEST.choose(&OFFERED, true), [Some(OFFERED[3])]);
    }
}
