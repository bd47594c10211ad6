//! Three real nodes and a contact's, in network namespaces and under seeded faults, while clients use
//! them. Afterwards a checker compares what the clients were told with what happened.
//!
//! `cargo test --test chaos -- FAULTS [SEED]` runs that many faults. With fewer than 40, a kind may be missing.

mod chance;
mod checker;
mod clients;
mod device;
#[path = "../support/dice.rs"]
mod dice;
mod ending;
mod faults;
mod history;
mod processes;
mod progress;
#[allow(dead_code, unused_imports, reason = "the run needs only a part of it")]
#[path = "../support/mod.rs"]
mod support;
mod witnesses;
mod world;

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::thread::scope;
use std::time::Instant;

use dice::Dice;
use history::History;
use support::until;
use world::{Phase, World};

const FAULTS: u64 = 40;
const SEED: u64 = 1;
const ENCLOSED: &str = "BANZ_CHAOS_ENCLOSED";

fn main() {
    enclose();
    let argument = |place| std::env::args().nth(place).and_then(|number| number.parse().ok());
    let (count, seed) = (argument(1).unwrap_or(FAULTS), argument(2).unwrap_or(SEED));
    let (began, world) = (Instant::now(), World::new());
    println!("seed {seed}; the history and the nodes' logs go to {}", world.evidence.display());
    let history = play(&world, count as usize, Dice::new(seed));
    drop(world);
    println!("{count} faults in {} s, with {:#?}", began.elapsed().as_secs(), progress::counts(&history));

    let breaches = checker::breaches(&history);
    assert!(breaches.is_empty(), "seed {seed}: {breaches:#?}");
    println!("every promise was kept, and the checker caught {} forgeries", checker::try_forgeries(&history));
}

/// Starts again in namespaces of its own, where it may mount disks, sees only its own processes, and
/// leaves none behind. The shell reaps orphans, and libfaketime names files in `/dev/shm` after process ids.
fn enclose() {
    if std::env::var_os(ENCLOSED).is_none() {
        let mut unshare = Command::new("unshare");
        unshare.args(["--map-root-user", "--net", "--mount", "--pid", "--kill-child", "--mount-proc"]);
        unshare
            .args(["sh", "-c", r#"mount -t tmpfs shm /dev/shm && "$@"; exit $?"#, "sh"])
            .arg(std::env::current_exe().unwrap());
        panic!("cannot run unshare: {}", unshare.args(std::env::args().skip(1)).env(ENCLOSED, "1").exec());
    }
}

fn play(world: &World, count: usize, mut dice: Dice) -> History {
    let faults = faults::schedule(count, &mut dice);
    scope(|threads| {
        let _over = world.over_on_drop();
        for device in &world.devices {
            threads.spawn(|| world.repeat_before(Phase::Over, || device.keep_running(world)));
        }
        threads.spawn(|| world.repeat_before(Phase::Over, || witnesses::look_for_rivals(world)));
        world.introduce();
        let clients = clients::start(world, threads, &mut dice);

        faults::inflict(world, faults, || clients::loosen(world, &mut dice));
        until("something of every kind", || progress::is_enough(world).then_some(()));
        world.enter(Phase::Settling);
        clients.into_iter().for_each(|client| client.join().unwrap());
        ending::settle(world, &mut dice);
    });
    world.devices.iter().for_each(|device| device.switch_off(world));
    world.history().clone()
}
