//! Random choices. They use only ChaCha's raw output, which no release of a crate may change.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::cell::RefCell;

pub struct Random(RefCell<ChaCha8Rng>);

impl Random {
    pub fn new(purpose: &str, seed: u64, number: u64) -> Self {
        let mut key = [0; 32];
        let words = [crate::stable_hash(purpose), seed, number].map(u64::to_le_bytes);
        key[..24].copy_from_slice(words.as_flattened());
        Self(ChaCha8Rng::from_seed(key).into())
    }

    pub fn bits(&self) -> u32 {
        self.0.borrow_mut().next_u32()
    }

    pub fn wide_bits(&self) -> u64 {
        u64::from(self.bits()) << 32 | u64::from(self.bits())
    }

    pub fn below(&self, limit: usize) -> usize {
        self.bits() as usize % limit
    }

    pub fn number(&self, low: u32, high: u32) -> u32 {
        low + self.bits() % (high - low + 1)
    }

    pub fn percent(&self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn one_of<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn any<T: Clone>(&self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let choices: Vec<T> = choices.into_iter().collect();
        (!choices.is_empty()).then(|| self.one_of(&choices))
    }
}
