//! What the threads of a run share.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::device::Device;
use crate::history::History;
use crate::support::{Lan, Model, Step, until};

const BREATH: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Phase {
    Working,
    /// No more faults, and no new work. What was begun is seen through.
    Settling,
    Over,
}

pub struct World {
    /// The account's three, and then its contact's.
    pub devices: [Device; 4],
    pub model: Model,
    /// A folder on no device's disk.
    pub evidence: PathBuf,
    history: Mutex<History>,
    phase: Mutex<Phase>,
    words: AtomicUsize,
    began: Instant,
    _lan: Lan,
}

/// So that a failure doesn't leave the other threads running.
pub struct OverOnDrop<'a>(&'a World);

impl World {
    pub fn new() -> Self {
        let evidence = Path::new(env!("CARGO_TARGET_TMPDIR")).join("chaos");
        _ = std::fs::remove_dir_all(&evidence);
        std::fs::create_dir_all(&evidence).unwrap();
        let mut lan = Lan::new();
        let model = Model::start_at(lan.plug_this_process());
        model.on(r#""kind":"approval""#, [Step::banz("session_answer", json!({"item": "$item", "allow": true}))]);
        let devices = ["desk", "laptop", "mini", "far"].map(|name| Device::new(lan.plug(name, &model), &evidence));
        let (history, words) = Default::default();
        let phase = Mutex::new(Phase::Working);
        Self { devices, model, evidence, history, phase, words, began: Instant::now(), _lan: lan }
    }

    pub fn members(&self) -> &[Device] {
        &self.devices[..3]
    }

    pub fn contact(&self) -> &Device {
        &self.devices[3]
    }

    /// Makes an account of the members, each with an agent that asks and one that may only plan.
    pub fn introduce(&self) {
        self.devices.iter().for_each(|device| drop(until("the node", || device.ask("node_status", json!({})).ok())));
        let [desk, laptop, mini, far] = self.devices.each_ref().map(|device| &device.machine);
        let address = desk.json("node status")["listen"].as_str().unwrap().replace("0.0.0.0", &Lan::address(0));
        for member in [laptop, mini] {
            member.ok(format!("node join {} --addr {address}", desk.invite()));
        }
        far.ok(format!("contact add {} --addr {address}", desk.json("contact invite")["code"]));
        for member in [desk, laptop, mini] {
            member.create_agent("");
            member.ok("agent create planner --folder . --program claude --mode plan");
        }
        desk.ok("secretary enable --level ask-first");
        // Or a jump of the clock would pass for so long without work.
        desk.ok("secretary set --rotate-after 0");
    }

    pub fn history(&self) -> MutexGuard<'_, History> {
        self.history.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One that no other is a part of.
    pub fn word(&self, kind: &str) -> String {
        format!("{kind}-{:06}", self.words.fetch_add(1, Ordering::Relaxed))
    }

    pub fn millis(&self) -> u128 {
        self.began.elapsed().as_millis()
    }

    pub fn enter(&self, phase: Phase) {
        *self.phase.lock().unwrap() = phase;
    }

    pub fn is_before(&self, phase: Phase) -> bool {
        *self.phase.lock().unwrap() < phase
    }

    pub fn repeat_before(&self, phase: Phase, mut work: impl FnMut()) {
        while self.is_before(phase) {
            work();
            self.wait_before(phase, BREATH);
        }
    }

    /// Returns early if the phase begins.
    pub fn wait_before(&self, phase: Phase, time: Duration) {
        let end = Instant::now() + time;
        while self.is_before(phase) && Instant::now() < end {
            std::thread::sleep(BREATH.min(end - Instant::now()));
        }
    }

    pub fn over_on_drop(&self) -> OverOnDrop<'_> {
        OverOnDrop(self)
    }
}

impl Drop for OverOnDrop<'_> {
    fn drop(&mut self) {
        self.0.enter(Phase::Over);
    }
}

impl Drop for World {
    fn drop(&mut self) {
        self.devices.iter().for_each(|device| device.switch_off(self));
        std::fs::write(self.evidence.join("history.json"), json!(*self.history()).to_string()).unwrap();
    }
}
