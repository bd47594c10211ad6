//! A node under load: a flood that is followed by a kill, and approvals while a hundred sessions stream.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::*;
use crate::common::percentile;

const STREAMS: usize = 100;
/// Of each side, by turns.
const SPELLS: usize = 4;
const ROUNDS_PER_SPELL: usize = 10;

pub fn flood(model: &Model) {
    let desk = host(model);
    let (node, session, mut client) = (desk.json("node status"), desk.open("hello"), Client::of(&desk));
    desk.settles(&session, "idle");
    client.call("session_follow", json!({"session": session, "last": 0}));
    client.send("session_send", json!({"session": session, "text": format!("flood {EVENTS_PER_SESSION}")}));
    let last = stand_in::text(EVENTS_PER_SESSION as u128 - 1);
    while !client.receive_line().contains(&last) {}
    std::thread::sleep(Duration::from_secs(1));
    desk.kill_node(&node);
    desk.start();
    let kept = desk.said(&session, "assistant").iter().filter(|text| text.starts_with('<')).count();
    println!("\nKilled one second after a flood of {EVENTS_PER_SESSION} events, the node has {kept} of them.");
}

pub fn approvals(model: &Model) {
    let desk = host(model);
    let (asker, streams): (_, Vec<_>) = (desk.open("hello"), (0..STREAMS).map(|_| desk.open("hello")).collect());
    let spell = || {
        let rounds = (0..ROUNDS_PER_SPELL).map(|_| (desk.settles(&asker, "idle"), round(&desk, &asker, "approve")));
        rounds.flat_map(|(_, times)| times).collect::<Vec<_>>()
    };
    let (mut quiet, mut busy) = (Vec::new(), Vec::new());
    for _ in 0..SPELLS {
        streams.iter().for_each(|session| drop(desk.settles(session, "idle")));
        quiet.extend(spell());
        busy.extend(while_streaming(&desk, &streams, spell));
    }
    println!("\n| An approval's round trip, in ms | Quiet | {STREAMS} streams | Ratio |\n|---|--:|--:|--:|");
    for percent in [50, 99] {
        let [quiet, busy] = [&quiet, &busy].map(|times| percentile(times.clone(), percent));
        println!(
            "| p{percent} of {} | {quiet:.2} | {busy:.2} | {:.2} |",
            SPELLS * ROUNDS_PER_SPELL * STAMPS_PER_ROUND,
            busy / quiet
        );
    }
}

/// Two clients follow all of the sessions. One reads what comes, and the other doesn't.
fn while_streaming<T>(desk: &Machine, sessions: &[String], work: impl FnOnce() -> T) -> T {
    const MESSAGES: usize = 600;
    let ([mut reader, mut stalled, mut sender], is_over) = ([desk; 3].map(Client::of), AtomicBool::new(false));
    for session in sessions {
        for follower in [&mut reader, &mut stalled] {
            follower.send("session_follow", json!({"session": session, "last": 0}));
        }
        sender.call("session_send", json!({"session": session, "text": format!("stream {MESSAGES}")}));
    }
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(Ordering::Relaxed) {
                reader.receive_line();
            }
        });
        let outcome = work();
        is_over.store(true, Ordering::Relaxed);
        assert_eq!(sender.call("session_show", json!({"session": sessions[0]}))["state"], "working");
        outcome
    })
}
