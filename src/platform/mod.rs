//! All that differs between Linux and macOS.
//!
//! Invariant: the twins have the same items, and nothing else asks which system this is.

#[cfg(target_os = "linux")]
mod linux;
// Tests compile it everywhere, so that it can't rot.
#[cfg(any(target_os = "macos", test))]
pub mod macos;

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

#[cfg(target_os = "linux")]
pub use self::linux::*;
#[cfg(target_os = "macos")]
pub use self::macos::*;

/// The most that macOS gives. It starts a process with 256.
const OPEN_FILES: u64 = 10_240;

static OPEN_FILES_AT_START: OnceLock<Rlimit> = OnceLock::new();

pub enum ServiceManager {
    Systemd,
    Launchd,
}

/// The socket at the other end of a TCP connection on this machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoopbackPeer {
    pub uid: u32,
    /// 0 once it has been closed.
    pub inode: u64,
}

/// A number that a process passes on to all that it starts, whatever becomes of their environment and their parents.
pub type Stamp = u32;

pub fn raise_open_files_limit() {
    let before = *OPEN_FILES_AT_START.get_or_init(|| getrlimit(Resource::Nofile));
    let wanted = OPEN_FILES.min(before.maximum.unwrap_or(u64::MAX));
    _ = setrlimit(Resource::Nofile, Rlimit { current: before.current.map(|soft| soft.max(wanted)), ..before });
}

/// It gets the stamp and the limits that the node began with, and is told when the thread that spawns it is gone.
pub fn start_as_program(command: &mut Command, stamp: Stamp) {
    let open_files = OPEN_FILES_AT_START.get().copied();
    let prepare = move || {
        // A program that uses `select` fails on a descriptor above the usual limit.
        _ = open_files.map(|limit| setrlimit(Resource::Nofile, limit));
        become_program(stamp)
    };
    // SAFETY: between fork and exec, this makes only system calls and allocates nothing.
    #[expect(unsafe_code)]
    unsafe {
        command.pre_exec(prepare);
    }
}

/// Keeps a hang-up from ending the process. Returns whether it was so already, as under `nohup`.
pub fn ignore_hangup() -> bool {
    // SAFETY: it installs no code.
    #[expect(unsafe_code)]
    unsafe {
        libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN
    }
}
