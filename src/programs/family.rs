//! A family is a program and everything that it starts.
//!
//! Programs put their commands in process groups of their own, so a group doesn't cover them.
//! Instead each run has a random mark in its environment, and a folder of that name in `runs/`
//! until it is over. A process is signalled only if it bears such a mark or descends from one
//! that does, so no process id is ever trusted across a restart.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System, UpdateKind};
use tokio::sync::watch;

use crate::home::{Home, file_fault, unblock};
use crate::locale::Result;
use crate::model::id::SessionId;

/// How long a process has between SIGTERM and SIGKILL.
pub const GRACE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(20);
const VARIABLE: &str = "BANZ_RUN";

/// A process, told apart from a later one with the same id by its start time.
type Member = (Pid, u64);

#[derive(Clone)]
pub struct Families {
    folder: PathBuf,
    /// The mark of each session's run.
    living: Arc<watch::Sender<HashMap<SessionId, String>>>,
}

pub struct Family {
    families: Families,
    session: SessionId,
    mark: String,
}

impl Families {
    /// Ends whatever an earlier node left running. It blocks until that is done.
    pub fn open(home: &Home) -> Result<Self> {
        let folder = home.folder("runs")?;
        let files = folder.read_dir().map_err(file_fault(&folder))?.flatten();
        let marks: Vec<_> = files.map(|file| file.file_name().to_string_lossy().into_owned()).collect();
        if !marks.is_empty() {
            end(&marks, HashSet::new());
            marks.iter().for_each(|mark| _ = std::fs::remove_dir_all(folder.join(mark)));
        }
        Ok(Self { folder, living: Arc::default() })
    }

    /// Waits for the session's previous run to be over: two must never share a transcript.
    pub async fn found(&self, session: SessionId) -> Result<Family> {
        let mark = uuid::Uuid::new_v4().simple().to_string();
        let mut living = self.living.subscribe();
        while !self.living.send_if_modified(|living| *living.entry(session).or_insert_with(|| mark.clone()) == mark) {
            _ = living.changed().await;
        }
        Ok(Family { families: self.clone(), session, mark })
    }

    pub async fn all_ended(&self) {
        _ = self.living.subscribe().wait_for(HashMap::is_empty).await;
    }

    /// Whether this process belongs to a family. If that can't be told, it is taken to.
    pub async fn includes(&self, pid: Option<u32>) -> bool {
        let marks: Vec<_> = self.living.borrow().values().map(|mark| entry(mark)).collect();
        if marks.is_empty() {
            return false;
        }
        unblock(move || {
            let (Some(pid), Ok(mut system)) = (pid, System::new()) else { return true };
            let mut next = Some(Pid::from_u32(pid));
            while let Some(pid) = next {
                refresh(&mut system, ProcessesToUpdate::Some(&[pid]));
                match system.process(pid) {
                    Some(process) if bears(process, &marks) => return true,
                    process => next = process.and_then(Process::parent),
                }
            }
            system.process(Pid::from_u32(pid)).is_none()
        })
        .await
    }
}

impl Family {
    /// The folder that stands for this run. It has to exist before the program does.
    pub fn scratch(&self) -> PathBuf {
        self.families.folder.join(&self.mark)
    }

    pub fn adopt(&self, command: &mut Command) {
        command.env(VARIABLE, &self.mark);
        #[cfg(target_os = "linux")]
        {
            use std::os::unix::process::CommandExt;

            use rustix::process::{Signal, set_parent_process_death_signal};
            // Left alone, a program whose node was killed would carry on with its turn.
            // SAFETY: between fork and exec, this makes one system call and allocates nothing.
            #[expect(unsafe_code)]
            unsafe {
                command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::TERM))?));
            }
        }
    }

    pub async fn members(&self) -> HashSet<Member> {
        let marks = [entry(&self.mark)];
        let find = move || System::new().map(|mut system| members(&mut system, &marks, &HashSet::new()));
        unblock(find).await.unwrap_or_default()
    }

    /// Ends its members, and those that were `known` to be.
    pub async fn end(self, known: HashSet<Member>) {
        let (mark, scratch) = (self.mark.clone(), self.scratch());
        unblock(move || {
            end(&[mark], known);
            _ = std::fs::remove_dir_all(scratch);
        })
        .await;
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.families.living.send_modify(|living| _ = living.remove(&self.session));
    }
}

fn end(marks: &[String], mut known: HashSet<Member>) {
    let Ok(mut system) = System::new() else { return tracing::error!("cannot list processes") };
    let marks: Vec<_> = marks.iter().map(|mark| entry(mark)).collect();
    let mut warned = HashSet::new();
    let began = Instant::now();
    loop {
        known = members(&mut system, &marks, &known);
        if known.is_empty() {
            return;
        }
        if began.elapsed() > 2 * GRACE {
            return tracing::warn!(?known, "some processes survived SIGKILL");
        }
        for process in known.iter().filter_map(|(pid, _)| system.process(*pid)) {
            if began.elapsed() > GRACE {
                process.kill_with(Signal::Kill);
            } else if warned.insert(process.pid()) {
                process.kill_with(Signal::Term);
            }
        }
        std::thread::sleep(POLL);
    }
}

fn members(system: &mut System, marks: &[OsString], known: &HashSet<Member>) -> HashSet<Member> {
    refresh(system, ProcessesToUpdate::All);
    let member = |process: &Process| (process.pid(), process.start_time());
    let belongs = |process: &&Process| {
        let mut line = std::iter::successors(Some(*process), |process| system.process(process.parent()?));
        line.any(|process| bears(process, marks) || known.contains(&member(process)))
    };
    // A node that one of its own programs restarted bears that program's mark.
    let others = system.processes().values().filter(|process| process.pid().as_u32() != std::process::id());
    others.filter(|process| process.status() != ProcessStatus::Zombie).filter(belongs).map(member).collect()
}

fn refresh(system: &mut System, which: ProcessesToUpdate) {
    let what = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(which, true, what);
}

fn bears(process: &Process, marks: &[OsString]) -> bool {
    process.environ().iter().any(|variable| marks.contains(variable))
}

fn entry(mark: &str) -> OsString {
    format!("{VARIABLE}={mark}").into()
}
