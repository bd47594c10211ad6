//! The ways in which the run throws its dice.

use std::time::Duration;

use crate::dice::Dice;

impl Dice {
    /// For another thread, so that its throws don't depend on the order in which threads run.
    pub fn fork(&mut self) -> Self {
        Self::new(self.below(usize::MAX) as u64)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }

    pub fn millis_below(&mut self, bound: usize) -> Duration {
        Duration::from_millis(self.below(bound) as u64)
    }
}
