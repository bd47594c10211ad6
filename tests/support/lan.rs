//! A network of its own: namespaces on a bridge, so that no packet leaves the test.

use std::process::Command;

use super::{Machine, Model, Terminal};

pub struct Lan {
    bridge: Terminal,
    /// Each holds a namespace open.
    hosts: Vec<Terminal>,
}

impl Lan {
    pub fn new() -> Self {
        let bridge = hold(&["unshare", "--map-root-user", "--net"].map(String::from));
        run(&inside(&bridge), "ip link add name lan type bridge mcast_snooping 0; ip link set lan up");
        Self { bridge, hosts: Vec::new() }
    }

    /// A machine on the next port. No node runs yet.
    pub fn plug(&mut self, name: &'static str, model: &Model) -> Machine {
        let host = hold(&[inside(&self.bridge), vec!["unshare".into(), "--net".into()]].concat());
        let cable = format!("ip link add name {name} type veth peer name cable netns {}", host.pid());
        run(&inside(&self.bridge), &format!("{cable}; ip link set {name} master lan up"));
        let mut machine = Machine::new(name, model);
        machine.wrapper = inside(&host);
        self.hosts.push(host);
        Self::move_to(&machine, &Self::address(self.hosts.len() - 1));
        machine
    }

    /// Of the machine that was plugged in after so many others.
    pub fn address(port: usize) -> String {
        format!("10.77.1.{}", port + 1)
    }

    /// Gives the address at which machines reach this process, which has to be in a namespace of its own.
    #[allow(dead_code, reason = "only the chaos run needs it")]
    pub fn plug_this_process(&self) -> &'static str {
        const ADDRESS: &str = "10.77.0.1";
        run(&[], &format!("ip link add name cable type veth peer name test netns {}", self.bridge.pid()));
        run(&inside(&self.bridge), "ip link set test master lan up");
        give_address(&[], ADDRESS);
        ADDRESS
    }

    pub fn move_to(machine: &Machine, address: &str) {
        give_address(&machine.wrapper, address);
    }

    /// Machines that are set apart reach the others, and not each other.
    pub fn set_apart(&self, machine: &Machine, apart: bool) {
        let switch = if apart { "on" } else { "off" };
        run(&inside(&self.bridge), &format!("bridge link set dev {} isolated {switch}", machine.name));
    }

    pub fn drop_one_packet_in(count: u32, machine: &Machine) {
        Self::drop_arriving(machine, "loss", &format!("numgen inc mod {count} 0"));
    }

    /// `packets` is a match of nftables'.
    pub fn drop_arriving(machine: &Machine, filter: &str, packets: &str) {
        let chain = format!("chain arriving {{ type filter hook input priority 0; {packets} drop; }}");
        run(&machine.wrapper, &format!("nft 'table inet {filter} {{ {chain}; }}'"));
    }

    #[allow(dead_code, reason = "only the chaos run needs it")]
    pub fn stop_dropping(machine: &Machine, filter: &str) {
        run(&machine.wrapper, &format!("nft delete table inet {filter}"));
    }
}

fn give_address(wrapper: &[String], address: &str) {
    run(wrapper, &format!("ip addr flush cable; ip addr add {address}/16 dev cable; ip link set cable up"));
}

fn inside(holder: &Terminal) -> Vec<String> {
    shlex::split(&format!("nsenter --target {} --user --net --preserve-credentials", holder.pid())).unwrap()
}

fn hold(wrapper: &[String]) -> Terminal {
    let holder = Terminal::open(shell(wrapper, "ip link set lo up; echo ready; exec cat"));
    holder.expect("ready");
    holder
}

fn run(wrapper: &[String], script: &str) {
    assert!(shell(wrapper, script).status().unwrap().success(), "{script}");
}

fn shell(wrapper: &[String], script: &str) -> Command {
    let mut command = Command::new("env");
    command.args(wrapper).args(["sh", "-ec", script]).env("PATH", "/usr/bin:/bin:/usr/sbin:/sbin");
    command
}
