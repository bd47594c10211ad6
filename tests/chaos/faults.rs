//! The faults: which, where and for how long follows from the seed alone. They overlap.

use std::thread::{scope, sleep};
use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use crate::device::Device;
use crate::dice::Dice;
use crate::processes;
use crate::support::{Lan, until};
use crate::world::World;

const GAP_MILLIS_MAX: usize = 840;
const BRIEF_MILLIS_MAX: usize = 1200;
/// Long enough for peers to call a device offline.
const LASTING: Duration = Duration::from_secs(11);
const LASTING_ONE_IN: usize = 30;
const JUMP_SECONDS: [i64; 8] = [-86_400, -3600, -90, -3, 3, 90, 3600, 86_400];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Kind {
    Kill,
    /// And once more while it starts.
    KillTwice,
    KillProgram,
    Pause,
    /// From all others.
    Isolation,
    /// From one other.
    Partition,
    /// It hears nothing, and is heard.
    Deafness,
    Loss,
    ClockJump,
    FullDisk,
}

/// How many of each there are in a round.
pub const ROUND: [(Kind, usize); 10] = [
    (Kind::Kill, 4),
    (Kind::KillTwice, 1),
    (Kind::KillProgram, 2),
    (Kind::Pause, 6),
    (Kind::Isolation, 3),
    (Kind::Partition, 4),
    (Kind::Deafness, 2),
    (Kind::Loss, 7),
    (Kind::ClockJump, 7),
    (Kind::FullDisk, 4),
];

#[derive(Clone, Copy, Serialize)]
pub struct Fault {
    pub kind: Kind,
    victim: usize,
    /// Since the one before began.
    after: Duration,
    lasts: Duration,
    /// Decides what else there is to decide.
    seed: u64,
}

pub fn schedule(count: usize, dice: &mut Dice) -> Vec<Fault> {
    let mut left = Vec::new();
    let mut next = || {
        if left.is_empty() {
            left.extend(ROUND.iter().flat_map(|&(kind, count)| vec![kind; count]));
        }
        Fault {
            kind: left.swap_remove(dice.below(left.len())),
            victim: dice.below(4),
            after: dice.millis_below(GAP_MILLIS_MAX),
            lasts: if dice.one_in(LASTING_ONE_IN) { LASTING } else { dice.millis_below(BRIEF_MILLIS_MAX) },
            seed: dice.below(usize::MAX) as u64,
        }
    };
    (0..count).map(|_| next()).collect()
}

/// Returns once the last has healed.
pub fn inflict(world: &World, faults: Vec<Fault>, halfway: impl FnOnce() + Send) {
    let (first_half, second_half) = faults.split_at(faults.len() / 2);
    scope(|threads| {
        let begin = |&fault: &Fault| {
            sleep(fault.after);
            world.history().faults.push((world.millis(), fault));
            threads.spawn(move || fault.strike(world));
        };
        first_half.iter().for_each(begin);
        threads.spawn(halfway);
        second_half.iter().for_each(begin);
    });
}

impl Fault {
    fn strike(self, world: &World) {
        let (victim, mut dice) = (&world.devices[self.victim], Dice::new(self.seed));
        let others: Vec<_> = (0..world.devices.len()).filter(|&other| other != self.victim).collect();
        match self.kind {
            Kind::Kill => victim.kill(world, None, self.lasts),
            Kind::KillTwice => victim.kill(world, Some(dice.millis_below(200)), self.lasts),
            Kind::KillProgram => until("a program to kill", || {
                let mut programs = processes::of_programs(world.members());
                programs.retain(|process| process.conversation().is_some());
                (!programs.is_empty() && dice.pick(&programs).kill()).then_some(())
            }),
            Kind::Pause => victim.pause(world, self.lasts),
            Kind::Isolation => self.cut_off(world, &others),
            Kind::Partition => self.cut_off(world, &[*dice.pick(&others)]),
            Kind::Deafness => self.drop_packets(world, &[(self.victim, from(&others))]),
            Kind::Loss => {
                let share = format!("{} numgen random mod 100 < {}", from(&others), 10 + dice.below(50));
                self.drop_packets(world, &[(self.victim, share)]);
            }
            Kind::ClockJump => {
                victim.set_clock(*dice.pick(&JUMP_SECONDS));
                sleep(self.lasts);
                victim.set_clock(0);
            }
            Kind::FullDisk => victim.with_full_disk(|| {
                sleep(self.lasts / 2);
                if dice.one_in(2) {
                    outgrow_store(world, victim);
                }
                sleep(self.lasts / 2);
            }),
        }
    }

    fn cut_off(self, world: &World, others: &[usize]) {
        let outward = others.iter().map(|&other| (other, from(&[self.victim])));
        self.drop_packets(world, &Vec::from_iter(outward.chain([(self.victim, from(others))])));
    }

    /// Each rule is a device, and the packets that don't reach it.
    fn drop_packets(self, world: &World, rules: &[(usize, String)]) {
        let (filter, machine) = (format!("fault{}", self.seed), |device: &usize| &world.devices[*device].machine);
        rules.iter().for_each(|(device, packets)| Lan::drop_arriving(machine(device), &filter, packets));
        sleep(self.lasts);
        rules.iter().for_each(|(device, _)| Lan::stop_dropping(machine(device), &filter));
    }
}

/// A small commit mostly finds free pages in the store's file, and so never meets the full disk.
fn outgrow_store(world: &World, device: &Device) {
    let comment = String::from_iter((0..4096).map(|_| uuid::Uuid::new_v4().to_string()));
    _ = device.ask("handoff_save", json!({"name": world.word("ballast"), "rules": format!("# {comment}")}));
}

/// Never the model's, since a program that asks again would look like a message given twice.
fn from(devices: &[usize]) -> String {
    format!("ip saddr {{ {} }}", Vec::from_iter(devices.iter().map(|&device| Lan::address(device))).join(", "))
}
