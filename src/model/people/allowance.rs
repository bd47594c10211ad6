//! How much one contact may make this device do and store.

use crate::model::Millis;

/// It starts full, and fills again with time. Each use costs one unit, and one more for each KiB.
#[derive(Debug)]
pub struct Allowance {
    units_max: u64,
    millis_per_unit: Millis,
    /// How long it needed to fill again, and when that was.
    short_by: Millis,
    last_use: Millis,
}

impl Allowance {
    /// For all that a contact sends.
    pub const TRAFFIC: Self = Self::new((300, 500));

    pub const fn new((units_max, millis_per_unit): (u64, Millis)) -> Self {
        Self { units_max, millis_per_unit, short_by: 0, last_use: 0 }
    }

    /// Whether there was enough. If not, nothing is spent.
    pub fn spend(&mut self, now: Millis, bytes: usize) -> bool {
        let cost = self.units_max.min(1 + bytes as u64 / 1024) * self.millis_per_unit;
        // A clock that was set back neither gives nor takes.
        let passed = now.saturating_sub(std::mem::replace(&mut self.last_use, now));
        self.short_by = self.short_by.saturating_sub(passed);
        let is_enough = self.short_by + cost <= self.units_max * self.millis_per_unit;
        self.short_by += if is_enough { cost } else { 0 };
        is_enough
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_bounded_by_count_and_size_and_time_restores_it() {
        let burst = |allowance: &mut Allowance, now, bytes| (0..1000).filter(|_| allowance.spend(now, bytes)).count();
        let (mut allowance, day) = (Allowance::TRAFFIC, 86_400_000);
        assert_eq!(burst(&mut allowance, day, 10), 300);
        assert_eq!(burst(&mut allowance, day + 5_000, 10), 10);
        assert_eq!(burst(&mut allowance, 2 * day, 64 << 10), 4);
        let what_was_left = 300 - 4 * 65;
        assert_eq!([burst(&mut allowance, 0, 10), burst(&mut allowance, 1_000, 10)], [what_was_left, 2]);
    }
}
