//! What banz adds to each real program: time to the first token, listing, and memory for a session.
//!
//! The scripted model answers at once, so these ratios are the worst that banz can look.

#[path = "../common.rs"]
mod common;
#[allow(dead_code, unused_imports, reason = "a benchmark needs only a part of it")]
#[path = "../../tests/support/mod.rs"]
mod support;
mod wires;

use std::os::unix::fs::FileExt;
use std::time::Duration;

use common::{median, timed};
use support::{Machine, Model, Program, Step};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use wires::{Direct, Hosted, TOKEN};

const STARTS: usize = 15;
const TURNS_PER_START: usize = 5;
const SESSIONS: u64 = 50;
/// For what a program does after a turn, or on its way out.
const REST: Duration = Duration::from_millis(300);

fn main() {
    let model = Model::start();
    model.on("", vec![Step::say(TOKEN); 2]);
    println!(
        "| Median, in ms | New session: direct | banz | ratio | Next turn: direct | banz | ratio | Models: first | again |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for program in [Program::Claude, Program::Codex, Program::Dsh, Program::Kimi] {
        let desk = program.machine(&model);
        desk.start();
        desk.ok(format!("agent create dev --folder . --program {}", program.name()));
        // Once untimed: dsh unpacks itself, and all fill the disk's cache.
        drop(Direct::open(program, &desk));
        let listings = [(); 2].map(|()| timed(|| desk.ok(format!("program models {}", program.name()))).0);
        let [new, next] = first_tokens(program, &desk).map(|[direct, hosted]| {
            let (direct, hosted) = (median(direct), median(hosted));
            format!("{direct:.1} | {hosted:.1} | {:.2}", hosted / direct)
        });
        println!("| {} | {new} | {next} | {:.0} | {:.1} |", program.name(), listings[0], listings[1]);
    }
    println!("\nA bare write and the two syncs that a commit takes: {:.1} ms.", commit_floor());
    println!("With {SESSIONS} sessions open, each costs the node {:.0} KiB.", memory_per_session(&model) / 1024.0);
}

/// For a new session and for a later turn: without banz and with it, taking turns.
fn first_tokens(program: Program, desk: &Machine) -> [[Vec<f64>; 2]; 2] {
    let [mut new, mut next]: [[Vec<f64>; 2]; 2] = Default::default();
    for _ in 0..STARTS {
        let (time, mut direct) = timed(|| Direct::open(program, desk));
        new[0].push(time);
        direct.finish_turn();
        std::thread::sleep(REST);
        let (time, mut hosted) = timed(|| Hosted::open(desk));
        new[1].push(time);
        hosted.finish_turn();
        for _ in 0..TURNS_PER_START {
            std::thread::sleep(REST);
            next[0].push(timed(|| direct.prompt()).0);
            direct.finish_turn();
            std::thread::sleep(REST);
            next[1].push(timed(|| hosted.prompt()).0);
            hosted.finish_turn();
        }
        desk.ok(format!("session stop {}", hosted.session));
        drop(direct);
        std::thread::sleep(REST);
    }
    [new, next]
}

/// A message is marked as given, on disk, before the program gets it.
fn commit_floor() -> f64 {
    let file = tempfile::tempfile_in("/tmp").unwrap();
    let commit = || [4096, 0].map(|at| file.write_all_at(&[1; 4096], at).and_then(|()| file.sync_data()).unwrap());
    median((0..STARTS).inspect(|_| std::thread::sleep(REST)).map(|_| timed(commit).0).collect())
}

/// The node's resident memory, beyond what it has with one session.
fn memory_per_session(model: &Model) -> f64 {
    let desk = Program::Codex.machine(model);
    desk.start();
    desk.ok("agent create dev --folder . --program codex");
    let pid = Pid::from_u32(desk.json("node status")["pid"].as_u64().unwrap() as u32);
    let with_more = |sessions| {
        (0..sessions).for_each(|_| drop(desk.settles(&desk.open("go"), "idle")));
        let mut system = System::new().unwrap();
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[pid]),
            true,
            ProcessRefreshKind::nothing().with_memory(),
        );
        system.process(pid).unwrap().memory() as f64
    };
    let with_one = with_more(1);
    (with_more(SESSIONS - 1) - with_one) / (SESSIONS - 1) as f64
}
