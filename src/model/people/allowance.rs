//! How much one contact may make this device do and store.

use crate::model::Millis;

/// It starts full, and fills again with time. Each use costs one unit, and one more for each KiB.
#[derive(Debug)]
pub struct Allowance {
    units_max: u64,
    millis_per_unit: Millis,
    full_at: Millis,
}

impl Allowance {
    /// For all that a contact sends.
    pub const TRAFFIC: Self = Self::new((300, 500));

    pub const fn new((units_max, millis_per_unit): (u64, Millis)) -> Self {
        Self { units_max, millis_per_unit, full_at: 0 }
    }

    /// Whether there was enough. If not, nothing is spent.
    pub fn spend(&mut self, now: Millis, bytes: usize) -> bool {
        let limit = now + self.units_max * self.millis_per_unit;
        let cost = self.units_max.min(1 + bytes as u64 / 1024) * self.millis_per_unit;
        // The upper bound is for a clock that was set back.
        self.full_at = self.full_at.clamp(now, limit);
        let is_enough = self.full_at + cost <= limit;
        self.full_at += if is_enough { cost } else { 0 };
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
        assert_eq!([burst(&mut allowance, 0, 10), burst(&mut allowance, 1_000, 10)], [0, 2]);
    }
}
