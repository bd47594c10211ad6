//! macOS. Its twin says what each item is for.

use std::io;
use std::net::SocketAddr;

use super::{LoopbackPeer, ServiceManager, Stamp};

pub const INHIBITOR: &[&str] = &["caffeinate", "-i"];
pub const NOTIFIER: &[&str] = &["osascript", "-e", NOTICE_SCRIPT, "--"];
pub const SERVICE_MANAGER: ServiceManager = ServiceManager::Launchd;
pub const TERMINAL_LINE_BYTES: usize = 1023;

const NOTICE_SCRIPT: &str = "on run a\ndisplay notification (item 1 of a) with title \"banz\"\nend run";

pub fn release_memory() {
    // Its allocator does so by itself.
}

pub fn has_display() -> bool {
    std::env::var_os("SSH_CONNECTION").is_none()
}

pub fn shows_notices() -> bool {
    true
}

/// It has no signal for a parent's death, and shows no process the limits of another.
#[cfg_attr(not(target_os = "macos"), expect(dead_code))]
pub(super) fn become_program(_stamp: Stamp) -> io::Result<()> {
    Ok(())
}

pub fn stamp_of(_pid: u32) -> Option<Stamp> {
    None
}

pub fn loopback_peer(_local: SocketAddr, _peer: SocketAddr) -> Option<LoopbackPeer> {
    None
}

pub fn socket_holder(_inode: u64) -> Option<u32> {
    None
}
