//! The process table, which in the run's namespace holds only what the run has started.

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::device::Device;

pub struct Process {
    pub device: &'static str,
    pub words: Vec<String>,
    pid: Pid,
    /// With the id, it tells the process from a later one.
    started: u64,
}

impl Process {
    /// The one that it is a program for.
    pub fn conversation(&self) -> Option<&String> {
        self.words.iter().skip_while(|word| !["--resume", "--session-id"].contains(&word.as_str())).nth(1)
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.words.iter().any(|word| word.contains(text))
    }

    pub fn is_alive(&self) -> bool {
        let system = table(ProcessesToUpdate::Some(&[self.pid]));
        system.process(self.pid).is_some_and(|it| it.start_time() == self.started && is_living(it))
    }

    pub fn kill(&self) -> bool {
        table(ProcessesToUpdate::Some(&[self.pid])).process(self.pid).is_some_and(|it| it.kill())
    }
}

/// The programs of these devices and all that those have started, known by the key that they inherit.
pub fn of_programs(devices: &[Device]) -> Vec<Process> {
    let describe = |process: &sysinfo::Process| {
        let has_key = |device: &&Device| {
            process.environ().iter().any(|it| *it == *format!("ANTHROPIC_API_KEY=dummy-{}", device.name()))
        };
        let words = process.cmd().iter().map(|word| word.to_string_lossy().into()).collect();
        Some(Process {
            device: devices.iter().find(has_key)?.name(),
            words,
            pid: process.pid(),
            started: process.start_time(),
        })
    };
    let system = table(ProcessesToUpdate::All);
    let all = system.processes().values().filter(|it| is_living(it)).filter_map(describe);
    all.filter(|it| !it.words.is_empty() && !it.mentions(env!("CARGO_BIN_EXE_banz"))).collect()
}

pub fn survivors(processes: &[Process], of: &str) -> Vec<String> {
    let alive = processes.iter().filter(|process| process.is_alive());
    alive.map(|it| format!("on {}, `{}` outlived {of}", it.device, it.words.join(" "))).collect()
}

fn is_living(process: &sysinfo::Process) -> bool {
    !matches!(process.status(), ProcessStatus::Zombie | ProcessStatus::Dead)
}

fn table(which: ProcessesToUpdate) -> System {
    let what =
        ProcessRefreshKind::nothing().without_tasks().with_cmd(UpdateKind::Always).with_environ(UpdateKind::Always);
    let mut system = System::new().unwrap();
    system.refresh_processes_specifics(which, true, what);
    system
}
