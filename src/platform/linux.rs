//! Linux.

use std::env::var_os;
use std::io::{self, Read};
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use rustix::process::{Resource, Rlimit, Signal, getrlimit, set_parent_process_death_signal, setrlimit};
use socket2::{Socket, Type};

use super::{LoopbackPeer, ServiceManager, Stamp};

/// Keeps the computer awake while the command that follows it runs.
pub const INHIBITOR: &[&str] = &["systemd-inhibit", "--what=idle:sleep", "--who=banz", "--why=An agent is at work"];
/// Shows the text that follows it: as the summary, in which markup has no meaning.
pub const NOTIFIER: &[&str] = &["notify-send", "--app-name=banz", "--"];
pub const SERVICE_MANAGER: ServiceManager = ServiceManager::Systemd;
/// A terminal that edits the line itself silently drops whatever is typed beyond this.
pub const TERMINAL_LINE_BYTES: usize = 4095;

/// A stamp is kept in the limit on file locks, which Linux passes on, shows to all and doesn't enforce.
const STAMP_BASE: u64 = 0xba << 32;
const SOCK_DIAG_BY_FAMILY: u16 = 20;

/// After work that needed much, since glibc keeps what is freed, and each start of a program copies its page tables.
pub fn release_memory() {
    // SAFETY: it only gives back pages that are free.
    #[cfg(target_env = "gnu")]
    #[expect(unsafe_code)]
    unsafe {
        libc::malloc_trim(0);
    }
}

pub fn has_display() -> bool {
    ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| var_os(name).is_some())
}

pub fn shows_notices() -> bool {
    var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
}

/// Runs between fork and exec.
pub(super) fn become_program(stamp: Stamp) -> io::Result<()> {
    let stamped = Rlimit { current: Some(STAMP_BASE + u64::from(stamp)), ..getrlimit(Resource::Locks) };
    _ = setrlimit(Resource::Locks, stamped);
    // Left alone, a program whose node was killed would carry on with its turn.
    Ok(set_parent_process_death_signal(Some(Signal::TERM))?)
}

pub fn stamp_of(pid: u32) -> Option<Stamp> {
    let mut limits = String::with_capacity(2 << 10);
    std::fs::File::open(format!("/proc/{pid}/limits")).ok()?.read_to_string(&mut limits).ok()?;
    let soft: u64 = limits.split_once("Max file locks")?.1.split_whitespace().next()?.parse().ok()?;
    soft.checked_sub(STAMP_BASE)?.try_into().ok()
}

/// `None` if the system can't tell. It asks sock_diag(7): `/proc/net/tcp` takes milliseconds, and can skip a line.
pub fn loopback_peer(local: SocketAddr, peer: SocketAddr) -> Option<LoopbackPeer> {
    let octets = |address: SocketAddr| match address.ip() {
        IpAddr::V4(ip) => [&ip.octets()[..], &[0; 12]].concat(),
        IpAddr::V6(ip) => ip.octets().into(),
    };
    let (family, any) = (if peer.is_ipv4() { libc::AF_INET } else { libc::AF_INET6 }, [0xff; 4]);
    // As `nlmsghdr`, `inet_diag_req_v2` and `inet_diag_sockid`.
    let header = [SOCK_DIAG_BY_FAMILY, libc::NLM_F_REQUEST as u16].map(u16::to_ne_bytes).concat();
    let header = [&72u32.to_ne_bytes()[..], &header, &[0; 8]].concat();
    let wish = [[family as u8, libc::IPPROTO_TCP as u8, 0, 0], any].concat();
    let ports = [peer.port(), local.port()].map(u16::to_be_bytes).concat();
    let request = [header, wish, ports, octets(peer), octets(local), [[0; 4], any, any].concat()].concat();

    let mut kernel = Socket::new(libc::AF_NETLINK.into(), Type::DGRAM, Some(libc::NETLINK_SOCK_DIAG.into())).ok()?;
    // As `nlmsghdr` and `inet_diag_msg`, which ends in the two.
    let mut reply = [0; 88];
    kernel.send(&request).and_then(|_| kernel.read(&mut reply)).ok()?;
    let &[.., uid, inode] = reply.as_chunks::<4>().0 else { return None };
    let peer = LoopbackPeer { uid: u32::from_ne_bytes(uid), inode: u32::from_ne_bytes(inode).into() };
    (reply[4..6] == SOCK_DIAG_BY_FAMILY.to_ne_bytes()).then_some(peer)
}

/// Among the processes that this one may look into.
pub fn socket_holder(inode: u64) -> Option<u32> {
    let socket = PathBuf::from(format!("socket:[{inode}]"));
    let entries = |folder: &str| std::fs::read_dir(folder).into_iter().flatten().flatten();
    let pids: Vec<u32> = entries("/proc").filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    // The latest first, which is what a `curl` is.
    pids.into_iter()
        .rfind(|pid| entries(&format!("/proc/{pid}/fd")).any(|it| it.path().read_link().is_ok_and(|it| it == socket)))
}

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use super::*;

    #[test]
    fn a_connection_is_traced_to_the_process_at_its_other_end() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let local = listener.local_addr().unwrap();
        // Java, for one, reaches IPv4 through a socket of IPv6.
        for address in ["127.0.0.1", "::ffff:127.0.0.1"] {
            let _client = TcpStream::connect((address, local.port())).unwrap();
            let (_server, peer) = listener.accept().unwrap();
            let LoopbackPeer { uid, inode } = loopback_peer(local, peer).unwrap();
            assert_eq!(uid, rustix::process::geteuid().as_raw());
            // A process that another test is just starting shares the socket for a moment.
            assert!((0..100).any(|_| socket_holder(inode) == Some(std::process::id())));
        }
        assert_eq!(loopback_peer(local, ([127, 0, 0, 2], 1).into()), None);
    }
}
