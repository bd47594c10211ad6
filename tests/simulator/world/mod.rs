//! Stands in for the actors, the network, the program and the person. Every decision is the model's.

mod actors;
mod person;

use std::time::Duration;

use banz::locale::{Phrase, Result};
use banz::model::access::{self, Act, Caller, Decision, Mandate, Stake};
use banz::model::event::{Answer, Cue, Sender};
use banz::model::id::{AccountId, DeviceId, ItemId, RequestId, SessionId};
use banz::model::item::{Action, Cause, Custody, Filed, Handing, Item, Matter, Phase};
use banz::model::moving::{Step, Went};
use banz::model::record::Record;
use banz::model::secretary::chores::{self, Chore, Failures, Logs};
use banz::model::secretary::ledger::{Deed, Outcome};
use banz::model::secretary::{Level, Secretary};
use banz::model::session::*;
use banz::model::{Latest, Millis};

use crate::device::{Device, Node};
use crate::dice::Dice;
use crate::referee::{Foul, Referee, Seen, Tally};

const STEPS: usize = 400;
const HEALING_ROUNDS_MAX: usize = 400;
const SEND: &str = "session_send";
const ANSWER: &str = "session_answer";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plant {
    TargetTakesTheClaimEarly,
    IdsAreNotKept,
    OnlyTheItemsDeviceHearsOfATake,
    BegunItemsAreForgotten,
}

impl Plant {
    pub const ALL: [(Self, Foul); 4] = [
        (Self::TargetTakesTheClaimEarly, Foul::TwoHolders),
        (Self::IdsAreNotKept, Foul::AppliedTwice),
        (Self::OnlyTheItemsDeviceHearsOfATake, Foul::AppliedAfterTakeBack),
        (Self::BegunItemsAreForgotten, Foul::ItemLost),
    ];
}

#[derive(Clone)]
struct Call {
    tool: &'static str,
    mandate: Mandate,
    deed: Deed,
}

pub struct World {
    dice: Dice,
    plant: Option<Plant>,
    now: Millis,
    devices: Vec<Device>,
    /// Each device's commits.
    logs: Vec<Vec<Vec<Record>>>,
    /// Which side of the partition each is on.
    sides: Vec<usize>,
    in_flight: Vec<Call>,
    referee: Referee,
}

fn index(device: DeviceId) -> usize {
    device.0[0].into()
}

fn change(change: Secretary) -> Record {
    Record::Secretary { account: AccountId(uuid::Uuid::nil()), change: change.into() }
}

impl World {
    pub fn new(seed: u64, plant: Option<Plant>) -> Self {
        let count = 3 + seed as usize % 3;
        let (devices, logs) = ((0..count).map(|index| Device::new(index, count)).collect(), vec![Vec::new(); count]);
        let (in_flight, referee) = Default::default();
        let mut world =
            Self { dice: Dice::new(seed), plant, now: 1, devices, logs, sides: vec![0; count], in_flight, referee };
        let on = Secretary {
            level: Some(Latest::after(None, 0, Level::ActForMe)),
            ..Secretary::default().switching(0, true)
        };
        world.commit(0, vec![change(on)]);
        world.take_over(0);
        (1..count).for_each(|device| world.sync(0, device, 0, usize::MAX));
        world
    }

    pub fn play(mut self) -> Result<Tally, Foul> {
        for _ in 0..STEPS {
            self.step();
            self.referee.check(&self.devices)?;
        }
        self.heal()?;
        self.referee.check_healed(&self.devices).map(|()| self.referee.tally)
    }

    fn fresh(&mut self) -> uuid::Uuid {
        uuid::Uuid::from_u64_pair(self.dice.below(usize::MAX) as u64, self.now)
    }

    fn step(&mut self) {
        self.now += 1;
        let [here, other, writer] = [(); 3].map(|()| self.dice.below(self.devices.len()));
        let holders: Vec<_> = (0..self.devices.len()).filter(|&it| self.devices[it].held().is_some()).collect();
        let holder = holders.get(self.dice.below(holders.len().max(1))).copied().unwrap_or(here);
        // The person is mostly concerned with the latest few.
        let recent = self.dice.below(3);
        let item = self.referee.items.iter().rev().nth(recent).map(|(id, _)| *id);
        match self.dice.below(200) {
            0..2 if self.devices[here].node.take().is_some() => self.referee.note(Seen::Crashes),
            0..14 => _ = self.devices[here].node.get_or_insert_default(),
            14..16 => self.sides = Vec::from_iter((0..self.devices.len()).map(|_| self.dice.below(2))),
            16..20 => self.sides.fill(0),
            20..80 => {
                let commits = 1 + self.dice.below(12);
                self.sync(
                    if recent == 0 { holder } else { other },
                    here,
                    if recent == 0 { holder } else { writer },
                    commits,
                );
            }
            80..96 => self.carry_a_call(),
            96..160 => self.work(holder),
            160..166 => self.work(here),
            166..170 => self.begin_move(holder, other),
            170..172 => self.restart(holder, recent == 0),
            _ if self.devices[here].node.is_none() => {}
            172 => self.take_over(here),
            173..179 => self.raise(here),
            179..183 => {
                item.into_iter().for_each(|item| self.mark(here, item, |custody| custody.handed(Cause::Person)))
            }
            183..188 => item.into_iter().for_each(|item| self.begin_take(here, item)),
            _ => (0..self.devices.len()).for_each(|device| self.go_on_taking(device)),
        }
    }

    fn heal(&mut self) -> Result<(), Foul> {
        self.sides.fill(0);
        self.devices.iter_mut().for_each(|device| _ = device.node.get_or_insert_default());
        let mut quiet = 0;
        for _ in 0..HEALING_ROUNDS_MAX {
            let commits: usize = self.logs.iter().map(Vec::len).sum();
            for device in 0..self.devices.len() {
                (0..self.devices.len()).for_each(|writer| self.sync(writer, device, writer, usize::MAX));
                self.work(device);
                self.carry_a_call();
                self.referee.check(&self.devices)?;
            }
            let is_idle = |node: &Node| node.program.is_empty() && node.awaited.is_none() && node.moving.is_none();
            let is_quiet = commits == self.logs.iter().map(Vec::len).sum::<usize>()
                && self.devices.iter().flat_map(|it| &it.node).all(is_idle);
            quiet = if is_quiet && self.in_flight.is_empty() { quiet + 1 } else { 0 };
            if quiet == 2 {
                break;
            }
        }
        Ok(())
    }

    fn commit(&mut self, here: usize, records: Vec<Record>) {
        if !records.is_empty() {
            records.iter().for_each(|record| self.devices[here].fold(record.clone()));
            self.devices[here].lengths[here] += 1;
            self.logs[here].push(records);
        }
    }

    fn reaches(&self, from: usize, to: usize) -> bool {
        self.sides[from] == self.sides[to] && [from, to].iter().all(|&it| self.devices[it].node.is_some())
    }

    /// Any device passes on any log, and each arrives by itself.
    fn sync(&mut self, from: usize, to: usize, writer: usize, commits: usize) {
        let (has, offered) = (self.devices[to].lengths[writer], self.devices[from].lengths[writer]);
        if self.reaches(from, to) && has < offered {
            let end = offered.min(has.saturating_add(commits));
            self.logs[writer][has..end].iter().flatten().for_each(|record| self.devices[to].fold(record.clone()));
            self.devices[to].lengths[writer] = end;
        }
    }

    fn node(&mut self, here: usize) -> &mut Node {
        self.devices[here].node.as_mut().expect("it is on")
    }
}
