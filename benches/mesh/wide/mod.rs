//! A large account beside a tiny one, each on the host of its sessions and from another device.

mod account;
mod day;
mod tap;

use std::process::{Command, Stdio};

use itertools::Itertools;

use self::account::{Account, MARKED, OPEN_ITEMS, Size};
use crate::process::{bytes_written, core_percent_seconds};
use crate::*;

const TINY: Size = Size { devices: 2, agents: 2, sessions: 60, current: 25, followed: 25, notes: 20 };
const LARGE: Size = Size { devices: 10, agents: 200, sessions: 5_000, current: 200, followed: 50, notes: 200 };
const TRIES: usize = 201;
const STARTS: usize = 21;

/// Tiny and large on the host, and then on the other device.
type Sides = [Vec<f64>; 4];

pub fn measure(model: &Model) {
    let (building, accounts) = timed(|| [TINY, LARGE].map(|size| Account::build(&size, model)));
    let mib = |bytes| bytes as f64 / f64::from(1 << 20);
    let (large, text) = (&accounts[1], mib(accounts[1].text_bytes as u64));
    let store = mib(large.devices[0].path(".banz/store/data.mdb").metadata().unwrap().len());
    println!(
        "\nThe accounts took {:.0} s to build. The large one's store is {store:.0} MiB, {:.2} times its text.",
        building / 1e3,
        store / text
    );

    let machines = [0, 1].map(|device| accounts.each_ref().map(|account| (account, &account.devices[device])));
    let machines = machines.as_flattened();
    print_table("For the same amount shown", [starts(machines)].into_iter().chain(reads(machines)));
    pages(machines);
    day::measure(&accounts, model);
    rest(accounts, model);
}

/// By turns, so that all sides meet the same noise.
fn by_turns(tries: usize, mut time: impl FnMut(usize) -> f64) -> Sides {
    let mut sides = Sides::default();
    (0..4).cycle().take(4 * tries).for_each(|side| sides[side].push(time(side)));
    sides
}

fn starts(machines: &[(&Account, &Machine)]) -> (String, Sides) {
    let start = |side: usize| {
        let (_, machine) = machines[side];
        machine.ok("node stop");
        let mut node = machine.command(&machine.start_line().replace("start", "run"));
        let (time, mut node) = timed(|| {
            let node = node.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            let mut attempts = std::iter::repeat_with(|| Client::if_running(machine));
            attempts.find_map(|client| client).unwrap().call("node_status", json!({}));
            node
        });
        machine.ok("node stop");
        node.wait().unwrap();
        machine.start();
        time
    };
    ("Start until the API answers".into(), by_turns(STARTS, start))
}

fn reads(machines: &[(&Account, &Machine)]) -> Vec<(String, Sides)> {
    let mut clients = machines.iter().map(|(_, machine)| Client::of(machine)).collect_vec();
    let reads = [
        ("The latest 50 sessions", "session_list", json!({"limit": 50})),
        ("Those with a label", "session_list", json!({"label": "old", "limit": MARKED + 1})),
        ("Those with a work status", "session_list", json!({"status": "in-review", "limit": MARKED + 1})),
        ("Archived ones", "session_list", json!({"archived": true, "limit": 5})),
        ("An agent, by its name", "agent_show", json!({"agent": "dev"})),
        ("The inbox", "inbox_list", json!({"limit": OPEN_ITEMS + 1})),
        ("The secretary's status", "secretary_status", json!({})),
        ("The secretary's board", "secretary_board", json!({})),
        ("A chat", "chat_log", json!({"with": "friend", "limit": 20})),
        ("Opening a session", "session_log", json!({"session": "OLD"})),
    ];
    let rows = reads.map(|(name, method, params)| {
        let ask = |side: usize| {
            let params: Value = params.to_string().replace("OLD", &machines[side].0.session).parse().unwrap();
            let (time, reply) = timed(|| (clients[side].send(method, params), clients[side].receive_line()).1);
            assert!(reply.contains(r#""result":"#), "{reply}");
            time
        };
        (name.into(), by_turns(TRIES, ask))
    });
    rows.into()
}

/// With two devices on, and then with as many in both accounts as the large one has.
fn rest([mut tiny, large]: [Account; 2], model: &Model) {
    let row = |name, account: &Account, on: usize| {
        let desk = &account.devices[0];
        desk.ok("node stop");
        desk.start();
        account.devices[1..on].iter().for_each(|device| desk.until_online(device, true));
        (name, on, desk.json("node status"))
    };
    let print = |rows: [(&str, usize, Value); 2]| {
        let totals = || rows.each_ref().map(|(.., node)| [core_percent_seconds(node), bytes_written(node)]);
        let rates: [_; 4] = at_rest(|| totals().as_flattened().try_into().unwrap());
        for ((name, on, node), (cpu, written)) in rows.iter().zip(rates.into_iter().tuples()) {
            println!("| {name} | {on} | {:.2} | {cpu:.3} | {written:.0} |", anonymous_mib(node));
        }
    };
    println!(
        "\n| At rest | Devices on | Anonymous memory (MiB) | Of a core (%) | Written (bytes a second) |\n|---|--:|--:|--:|--:|"
    );
    print([row("Tiny", &tiny, 2), row("Large", &large, 2)]);
    for device in &large.devices[2..] {
        large.bring_level(device);
        let newcomer = with_stand_in(device.name, model);
        newcomer.join(&tiny.devices[0]);
        tiny.devices.push(newcomer);
    }
    large.devices[2..].iter().for_each(Machine::start);
    print([row("Tiny", &tiny, LARGE.devices), row("Large", &large, LARGE.devices)]);
}

fn pages(machines: &[(&Account, &Machine)]) {
    let sides = machines.iter().map(|(account, machine)| {
        let mut client = Client::of(machine);
        let mut first = |method| client.call(method, json!({}))[0]["id"].take();
        let (contact, agent, item) = (first("contact_list"), first("agent_list"), first("inbox_list"));
        let url = client.call("node_status", json!({}))["web_url"].take();
        json!({"url": url, "session": account.session, "contact": contact, "agent": agent, "item": item})
    });
    let root = env!("CARGO_MANIFEST_DIR");
    let mut browser = Command::new(format!("{root}/.tools/bin/node"));
    browser.arg(format!("{root}/benches/workbench/pages.mts")).arg(sides.collect::<Value>().to_string());
    let times = browser.stderr(Stdio::inherit()).output().unwrap().stdout;
    print_table("Page", serde_json::from_slice::<Vec<_>>(&times).unwrap());
}

fn print_table(title: &str, rows: impl IntoIterator<Item = (String, Sides)>) {
    println!(
        "\n| {title}, median in ms | Host: tiny | large | ratio | Other device: tiny | large | ratio |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for (name, sides) in rows {
        let pairs = sides.map(median).into_iter().tuples();
        println!(
            "| {name} | {} |",
            pairs.map(|(tiny, large)| format!("{tiny:.2} | {large:.2} | {:.2}", large / tiny)).join(" | ")
        );
    }
}
