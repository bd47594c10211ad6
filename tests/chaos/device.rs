//! A machine with a small disk and a clock that can be set, whose node is kept running as a service would be.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::history::Life;
use crate::processes;
use crate::support::{Machine, Terminal, until};
use crate::world::World;

const DISK_SIZE: &str = "96m";
const FILLER: &str = "filler";

pub struct Device {
    pub machine: Machine,
    /// Locked for as long as a fault has the node down or paused.
    node: Mutex<Option<Terminal>>,
    /// Locked for as long as the disk is full.
    disk: Mutex<()>,
    met_full_disk: AtomicBool,
    clock: Mutex<PathBuf>,
    log: File,
}

impl Device {
    pub fn new(mut machine: Machine, evidence: &Path) -> Self {
        let clock = evidence.join(format!("{}.clock", machine.name));
        std::fs::write(&clock, "+0").unwrap();
        machine.fake_clock(("FAKETIME_TIMESTAMP_FILE", clock.display().to_string()));
        machine.env.extend([("FAKETIME_NO_CACHE", "1".into()), ("NO_FAKE_STAT", "1".into())]);
        // The shell's working folder is still the one beneath the mount.
        at_home(&machine, &format!(r#"mount -t tmpfs -o size={DISK_SIZE} disk "$PWD"; cp -a . "$PWD""#));
        let log = File::create(evidence.join(format!("{}.log", machine.name))).unwrap();
        let (node, disk, met_full_disk) = Default::default();
        Self { machine, node, disk, met_full_disk, clock: Mutex::new(clock), log }
    }

    pub fn name(&self) -> &'static str {
        self.machine.name
    }

    pub fn keep_running(&self, world: &World) {
        drop(self.running_node(world));
    }

    /// `starting_for` is how long the next node gets before it is killed too.
    pub fn kill(&self, world: &World, starting_for: Option<Duration>, down_for: Duration) {
        let mut node = self.running_node(world);
        self.end_life(world, &mut node);
        if let Some(time) = starting_for {
            *node = Some(self.spawn());
            sleep(time);
            self.end_life(world, &mut node);
        }
        sleep(down_for);
    }

    pub fn pause(&self, world: &World, time: Duration) {
        let node = self.running_node(world);
        let node = status_of(node.as_ref().unwrap());
        self.machine.signal(&node, Signal::STOP);
        sleep(time);
        self.machine.signal(&node, Signal::CONT);
    }

    pub fn with_full_disk(&self, meanwhile: impl FnOnce()) {
        let _full = self.disk.lock().unwrap();
        let mut filler = File::create(self.machine.path(FILLER)).unwrap();
        self.met_full_disk.store(true, Ordering::SeqCst);
        // Ever smaller pieces, down to the last page.
        for piece in [1 << 20, 1 << 12].map(|bytes| vec![0; bytes]) {
            while filler.write_all(&piece).is_ok() {}
        }
        meanwhile();
        std::fs::remove_file(self.machine.path(FILLER)).unwrap();
    }

    pub fn set_clock(&self, seconds_ahead: i64) {
        let clock = self.clock.lock().unwrap();
        std::fs::write(clock.with_extension("next"), format!("{seconds_ahead:+}")).unwrap();
        std::fs::rename(clock.with_extension("next"), &*clock).unwrap();
    }

    pub fn switch_off(&self, world: &World) {
        self.end_life(world, &mut self.node.lock().unwrap());
    }

    fn running_node(&self, world: &World) -> MutexGuard<'_, Option<Terminal>> {
        let mut node = self.node.lock().unwrap();
        while !node.as_mut().is_some_and(Terminal::is_running) {
            self.end_life(world, &mut node);
            let leftovers = processes::of_programs(std::slice::from_ref(self));
            let (started, greeting) = (node.insert(self.spawn()), format!("The node {} is running", self.name()));
            let has_greeted = |node: &Terminal| node.screen().contains(&greeting);
            until("the node to start", || (has_greeted(started) || !started.is_running()).then_some(()));
            if has_greeted(started) {
                world.history().survivors.extend(processes::survivors(&leftovers, "its node's next start"));
            }
        }
        node
    }

    fn spawn(&self) -> Terminal {
        self.met_full_disk.store(false, Ordering::SeqCst);
        self.met_full_disk.fetch_or(self.machine.path(FILLER).exists(), Ordering::SeqCst);
        self.machine.terminal(format!("node run --name {} --no-mdns", self.name()))
    }

    fn end_life(&self, world: &World, node: &mut Option<Terminal>) {
        let Some(mut node) = node.take() else { return };
        let ended_by_itself = !node.is_running();
        if !ended_by_itself {
            self.machine.kill_node(&status_of(&node));
        }
        // With these left over, libfaketime would refuse a later process that has the same id.
        for name in ["faketime_shm", "sem.faketime_sem"] {
            _ = std::fs::remove_file(format!("/dev/shm/{name}_{}", node.pid()));
        }
        let (log, met_full_disk) = (node.screen(), self.met_full_disk.load(Ordering::SeqCst));
        writeln!(&self.log, "{log}--- gone at {} ms", world.millis()).unwrap();
        let life = Life { device: self.name(), ended_by_itself, met_full_disk, panicked: log.contains("panicked at") };
        world.history().lives.push(life);
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        at_home(&self.machine, r#"umount --lazy "$PWD""#);
    }
}

fn status_of(node: &Terminal) -> Value {
    json!({"pid": node.pid()})
}

fn at_home(machine: &Machine, script: &str) {
    assert!(Command::new("sh").args(["-ec", script]).current_dir(machine.path("")).status().unwrap().success());
}
