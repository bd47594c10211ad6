//! The secretary's state machines on three to five devices, under seeded crashes, partitions,
//! delays and duplicates, with a referee looking on.
//!
//! `cargo test --release --test simulator -- 1000000` runs that many seeds.

mod device;
#[path = "../support/dice.rs"]
mod dice;
mod referee;
mod world;

use world::{Plant, World};

const SEEDS: u64 = 3000;
/// Rarer cases, which have found faults in the model.
const ONCE_FOULED: [u64; 3] = [4564, 9685, 431_087];
/// Each planted fault has to be caught within this many.
const SEEDS_TO_CATCH: u64 = 20_000;

fn main() {
    let seeds = std::env::args().nth(1).and_then(|count| count.parse().ok()).unwrap_or(SEEDS);
    let mut tally = referee::Tally::default();
    for seed in (0..seeds).chain(ONCE_FOULED) {
        tally += World::new(seed, None).play().unwrap_or_else(|foul| panic!("seed {seed}: {foul:?}"));
    }
    println!("{seeds} seeds kept every promise, through {tally:?}");
    assert!(tally.0.len() == referee::Seen::COUNT && tally.0.values().all(|&count| count > seeds / 20));

    for (plant, expected) in Plant::ALL {
        let caught = (0..SEEDS_TO_CATCH).find_map(|seed| Some((seed, World::new(seed, Some(plant)).play().err()?)));
        let (seed, foul) = caught.unwrap_or_else(|| panic!("the referee missed {plant:?}"));
        println!("planted {plant:?}: caught at seed {seed} as {foul:?}");
        assert_eq!(foul, expected);
    }
}
