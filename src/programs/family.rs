//! A family is a program and everything that it starts.
//!
//! Programs put their commands in process groups of their own, so a group doesn't cover them.
//! Instead each run has a random mark in its environment, and a folder of that name in `runs/`
//! until it is over. Its stamp, made from the mark, is for a daemon that overwrites or hides its
//! environment. A process is signalled only if it bears either or descends from one that does, so
//! no process id is ever trusted across a restart.

use std::collections::{HashMap, HashSet};
use std::mem::take;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System, UpdateKind};
use tokio::sync::watch;

use crate::home::{Home, file_fault, unblock};
use crate::locale::Result;
use crate::model::id::SessionId;
use crate::platform::{self, Stamp, stamp_of};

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

/// Dropping it ends its members, also if a driver panics or a caller leaves.
pub struct Family {
    families: Families,
    session: SessionId,
    mark: String,
    known: HashSet<Member>,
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
        let family = Family { families: self.clone(), session, mark, known: HashSet::new() };
        std::fs::create_dir(family.scratch()).map_err(file_fault(&self.folder))?;
        Ok(family)
    }

    pub async fn all_ended(&self) {
        _ = self.living.subscribe().wait_for(HashMap::is_empty).await;
    }

    /// Whether this process belongs to a family, here or at another node. If that can't be told, it is taken to.
    pub async fn includes(&self, pid: Option<u32>) -> bool {
        // A node that a program has started shares its stamp with the person's commands.
        if pid.and_then(stamp_of).is_some_and(|stamp| Some(stamp) != stamp_of(std::process::id())) {
            return true;
        }
        let marks: Vec<_> = self.living.borrow().values().cloned().collect();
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

    /// A holder that can't be seen, such as `sshd`, is none of theirs.
    pub async fn holds_socket(&self, inode: u64) -> bool {
        if self.living.borrow().is_empty() {
            return false;
        }
        let holder = unblock(move || platform::socket_holder(inode)).await;
        holder.is_some() && self.includes(holder).await
    }
}

impl Family {
    /// The folder that stands for this run.
    pub fn scratch(&self) -> PathBuf {
        self.families.folder.join(&self.mark)
    }

    pub fn adopt(&self, command: &mut Command) {
        command.env(VARIABLE, &self.mark);
        platform::start_as_program(command, stamp(&self.mark));
    }

    /// Before the program ends, since a child that has shed its marks is known only by its parent.
    pub async fn note_members(&mut self) {
        let marks = [self.mark.clone()];
        let find = move || System::new().map(|mut system| members(&mut system, &marks, &HashSet::new()));
        self.known = unblock(find).await.unwrap_or_default();
    }

    /// Drops it, and waits for its members to be gone.
    pub async fn end(self) {
        let (mut living, session, mark) = (self.families.living.subscribe(), self.session, self.mark.clone());
        drop(self);
        _ = living.wait_for(|living| living.get(&session) != Some(&mark)).await;
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let (living, session, scratch) = (self.families.living.clone(), self.session, self.scratch());
        let (mark, known) = (take(&mut self.mark), take(&mut self.known));
        // Not on the blocking pool, which may be gone by now.
        std::thread::spawn(move || {
            end(&[mark], known);
            _ = std::fs::remove_dir_all(scratch);
            living.send_modify(|living| _ = living.remove(&session));
        });
    }
}

fn end(marks: &[String], mut known: HashSet<Member>) {
    let Ok(mut system) = System::new() else { return tracing::error!("cannot list processes") };
    let mut warned = HashSet::new();
    let began = Instant::now();
    loop {
        known = members(&mut system, marks, &known);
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

fn members(system: &mut System, marks: &[String], known: &HashSet<Member>) -> HashSet<Member> {
    refresh(system, ProcessesToUpdate::All);
    let member = |process: &Process| (process.pid(), process.start_time());
    let is_root = |process: &&Process| bears(process, marks) || known.contains(&member(process));
    let roots: HashSet<_> = system.processes().values().filter(is_root).map(Process::pid).collect();
    let belongs = |process: &&Process| {
        std::iter::successors(Some(process.pid()), |&pid| system.process(pid)?.parent()).any(|pid| roots.contains(&pid))
    };
    // A node that one of its own programs restarted bears that program's mark.
    let others = system.processes().values().filter(|process| process.pid().as_u32() != std::process::id());
    others.filter(|process| process.status() != ProcessStatus::Zombie).filter(belongs).map(member).collect()
}

fn refresh(system: &mut System, which: ProcessesToUpdate) {
    let what = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(which, true, what);
}

fn bears(process: &Process, marks: &[String]) -> bool {
    let mut values =
        process.environ().iter().filter_map(|entry| entry.to_str()?.strip_prefix(VARIABLE)?.strip_prefix('='));
    values.any(|value| marks.iter().any(|mark| mark == value))
        || stamp_of(process.pid().as_u32()).is_some_and(|found| marks.iter().any(|mark| stamp(mark) == found))
}

fn stamp(mark: &str) -> Stamp {
    Stamp::from_le_bytes(*blake3::hash(mark.as_bytes()).as_bytes().first_chunk().expect("a hash is longer"))
}
