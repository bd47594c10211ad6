//! Nodes with a stand-in for their program: alone, in twos, in a crowd, and on a large account.
//!
//! With arguments, it runs only the measures of those names.

mod client;
#[path = "../common.rs"]
mod common;
mod load;
mod process;
mod secretary;
mod stand_in;
#[allow(dead_code, unused_imports, reason = "a benchmark needs only a part of it")]
#[path = "../../tests/support/mod.rs"]
mod support;
mod turn;
mod wide;
mod workday;

use std::time::Instant;

use client::Client;
use common::{median, timed};
use heed::types::Bytes;
use process::{anonymous_mib, at_rest, bytes_sent};
use serde_json::{Value, json};
use support::{Lan, Machine, Model, text, until};

const ROUNDS: usize = 10;
const STAMPS_PER_ROUND: usize = 50;
const SESSIONS: usize = 200;
const EVENTS_PER_SESSION: usize = 5_000;
const CROWD: usize = 20;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if arguments.iter().any(|argument| argument.starts_with('-')) {
        return stand_in::run();
    }
    let model = Model::start();
    let measures = [
        ("latency", latency as fn(&Model)),
        ("flood", load::flood),
        ("load", load::approvals),
        ("catch-up", catch_up),
        ("crowd", crowd),
        ("secretary", secretary::measure),
        ("workday", workday::measure),
        ("wide", wide::measure),
    ];
    for (name, measure) in measures {
        if arguments.is_empty() || arguments.iter().any(|argument| argument == name) {
            measure(&model);
        }
    }
}

fn with_stand_in(name: &'static str, model: &Model) -> Machine {
    let (machine, program) = (Machine::new(name, model), std::env::current_exe().unwrap());
    machine.write(".banz/config.toml", format!("programs.claude = {program:?}\nhttps.listen = '127.0.0.1:0'"));
    machine.start();
    machine
}

fn host(model: &Model) -> Machine {
    let desk = with_stand_in("desk", model);
    desk.create_agent("");
    desk
}

/// In milliseconds, as a client of `machine` sees them.
fn round(machine: &Machine, session: &str, verb: &str) -> Vec<f64> {
    let (mut client, mut times) = (Client::of(machine), Vec::new());
    client.call("session_follow", json!({"session": session, "last": 0}));
    client.send("session_send", json!({"session": session, "text": format!("{verb} {STAMPS_PER_ROUND}")}));
    while times.len() < STAMPS_PER_ROUND {
        let (frame, now) = (client.receive(), stand_in::nanoseconds());
        for update in frame["updates"].as_array().into_iter().flatten() {
            if update["kind"] == "approval" {
                client.send("session_answer", json!({"session": session, "item": update["item"], "answer": "allow"}));
            } else if update["kind"] == "assistant" {
                let number: u128 = text(&update["text"])[1..].split_once('>').unwrap().0.parse().unwrap();
                times.push(if verb == "paced" { now - number } else { number } as f64 / 1e6);
            }
        }
    }
    times
}

fn latency(model: &Model) {
    let (desk, laptop) = (host(model), Machine::started("laptop", model));
    laptop.join(&desk);
    let session = desk.open("paced 1");
    println!("| Median, in ms | On the host | Through another device | Ratio |\n|---|--:|--:|--:|");
    for (name, verb) in [("An event", "paced"), ("An approval's round trip", "approve")] {
        let mut times = [Vec::new(), Vec::new()];
        for (side, machine) in [&desk, &laptop].into_iter().enumerate().cycle().take(2 * ROUNDS) {
            laptop.settles(&session, "idle");
            times[side].extend(round(machine, &session, verb));
        }
        let [here, there] = times.map(median);
        println!("| {name} | {here:.2} | {there:.2} | {:.2} |", there / here);
    }
}

/// Until a [`host`] has this many sessions.
fn fill(host: &Machine, sessions: usize, events: usize) {
    for _ in host.list("session list").len()..sessions {
        let session = host.open(&format!("flood {events}"));
        host.settles(&session, "idle");
        host.ok(format!("session stop {session}"));
    }
}

fn catch_up(model: &Model) {
    let desk = host(model);
    println!(
        "\n| Events | Inbox whole after (ms) | History after (ms) | Events a second | Bare LMDB | Ratio | Peak anonymous memory (MiB) |"
    );
    println!("|--:|--:|--:|--:|--:|--:|--:|");
    for (name, sessions) in [("tenth", SESSIONS / 10), ("whole", SESSIONS)] {
        fill(&desk, sessions, EVENTS_PER_SESSION);
        let laptop = Machine::started(name, model);
        let (node, mut client, join) =
            (laptop.json("node status"), Client::of(&laptop), laptop.join_line(&desk, &desk.invite()));
        let began = Instant::now();
        laptop.ok(join);
        until("the inbox", || client.call("inbox_list", json!({}))[sessions - 1].as_object().map(drop));
        let (inbox, mut peak) = (began.elapsed().as_secs_f64(), 0f64);
        until("the history", || {
            peak = peak.max(anonymous_mib(&node));
            (client.call("node_history", json!({}))["missing"] == 0).then_some(())
        });
        let (seconds, events) = (began.elapsed().as_secs_f64(), sessions * EVENTS_PER_SESSION);
        assert!(client.call("node_history", json!({}))["stored"].as_u64() > Some(events as u64));
        let (rate, floor) = (events as f64 / seconds, bare_rate(events));
        println!(
            "| {events} | {:.0} | {:.0} | {rate:.0} | {floor:.0} | {:.2} | {peak:.0} |",
            inbox * 1e3,
            seconds * 1e3,
            rate / floor
        );
    }
}

/// Entries of the same size under the same keys, in durable commits of 1,000.
fn bare_rate(events: usize) -> f64 {
    let folder = tempfile::tempdir_in("/tmp").unwrap();
    let mut options = heed::EnvOpenOptions::new();
    // SAFETY: nothing else knows of this folder.
    #[expect(unsafe_code)]
    let env = unsafe { options.map_size(16 << 30).open(folder.path()) }.unwrap();
    let opened = env.create_databases_and_commit(env.write_txn().unwrap(), |opener, txn| {
        opener.create_database::<Bytes, Bytes>(txn, None).map(heed::CommitOrAbort::<_, ()>::Commit)
    });
    let table = opened.unwrap().unwrap_commit();
    let entry = json!({"at": 1u64 << 40, "body": {"Assistant": {"text": stand_in::text(1000)}}});
    let entry = banz::store::codec::encode(&entry);
    let (milliseconds, ()) = timed(|| {
        for batch in (0..events).step_by(1000) {
            let mut txn = env.write_txn().unwrap();
            for index in batch..batch + 1000 {
                let key = [0, index / EVENTS_PER_SESSION, index % EVENTS_PER_SESSION].map(usize::to_be_bytes);
                table.put(&mut txn, key.as_flattened(), &entry).unwrap();
            }
            txn.commit().unwrap();
        }
    });
    events as f64 / milliseconds * 1e3
}

fn crowd(model: &Model) {
    let mut lan = Lan::new();
    let machines: Vec<_> = (0..CROWD).map(|index| lan.plug(format!("n{index}").leak(), model)).collect();
    machines.iter().for_each(|machine| drop(machine.ok(format!("node start --name {}", machine.name))));
    machines.windows(2).for_each(|pair| drop(pair[1].ok(format!("node join {}", pair[0].invite()))));
    let mut clients: Vec<_> = machines.iter().map(Client::of).collect();
    let mut until_all = |method, holds: &dyn Fn(&Value) -> bool| {
        timed(|| {
            clients.iter_mut().for_each(|client| until(method, || holds(&client.call(method, json!({}))).then_some(())))
        })
        .0
    };
    let online =
        |list: &Value| list.as_array().unwrap().iter().filter(|device| device["online"] == true).count() == CROWD;
    let connected = until_all("node_list", &online);
    let (writing, ()) =
        timed(|| std::thread::scope(|scope| machines.iter().for_each(|it| _ = scope.spawn(|| it.create_agent("")))));
    let agreed = writing + until_all("agent_list", &|agents| agents[CROWD - 1].is_object());

    let nodes: Vec<_> = machines.iter().map(|machine| machine.json("node status")).collect();
    let mean = |of: fn(&Value) -> f64| nodes.iter().map(of).sum::<f64>() / CROWD as f64;
    let [cpu, sent, written] =
        at_rest(|| [process::core_percent_seconds, bytes_sent, process::bytes_written].map(mean));
    println!(
        "\n{CROWD} nodes are all connected {connected:.0} ms after the last join, and agree {agreed:.0} ms after each is told to write."
    );
    println!("At rest, each uses {cpu:.3}% of a core, sends {sent:.0} bytes a second and writes {written:.0} to disk.");
}
