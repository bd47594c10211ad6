//! Devices on a real bridge, with mDNS, partitions, lost packets and changing addresses.

use crate::support::{Lan, Machine, Model, assert_has, until};

fn start(machine: &Machine, flags: &str) {
    machine.ok(format!("node start --name {} {flags}", machine.name));
}

fn until_described(machine: &Machine, description: &str) {
    until(description, || machine.list("agent list").iter().any(|it| it["description"] == description).then_some(()));
}

#[test]
fn devices_find_each_other_by_mdns_also_after_both_addresses_change() {
    let (model, mut lan) = (Model::start(), Lan::new());
    let [desk, laptop] = ["desk", "laptop"].map(|name| lan.plug(name, &model));
    [&desk, &laptop].into_iter().for_each(|machine| start(machine, ""));
    laptop.ok(format!("node join {}", desk.invite()));
    desk.until_online(&laptop, true);

    for (machine, address) in [(&desk, "10.77.2.1"), (&laptop, "10.77.2.2")] {
        machine.ok("node stop");
        Lan::move_to(machine, address);
    }
    [&desk, &laptop].into_iter().for_each(|machine| start(machine, ""));
    desk.until_online(&laptop, true);
}

#[test]
fn three_devices_keep_working_through_loss_a_partition_and_a_new_address() {
    let (model, mut lan) = (Model::start(), Lan::new());
    let [desk, laptop, server] = ["desk", "laptop", "server"].map(|name| lan.plug(name, &model));
    for (machine, flags) in [(&server, "--role server"), (&desk, ""), (&laptop, "")] {
        start(machine, flags);
    }
    for machine in [&desk, &laptop] {
        machine.ok(format!("node join {}", server.invite()));
    }
    desk.create_agent("");
    Lan::drop_one_packet_in(7, &laptop);
    let is_relayed = || laptop.list("node list").iter().find(|it| it["name"] == "desk").map(|it| it["via"] == "server");
    until("a direct link", || is_relayed().filter(|relayed| !relayed));

    [&desk, &laptop].into_iter().for_each(|machine| lan.set_apart(machine, true));
    until("the relay", || is_relayed().filter(|&relayed| relayed));
    // Unlike an edit, this is never kept for later.
    assert_has(laptop.ok("agent skills dev"), "code-review");

    server.ok("node stop");
    laptop.until_online(&desk, false);
    assert_has(laptop.ok("agent set dev --description Kept"), "when desk is back");
    Lan::move_to(&desk, "10.77.3.1");
    lan.set_apart(&laptop, false);
    until_described(&desk, "Kept");
    start(&server, "");
    until_described(&server, "Kept");
}
