//! Search beside ripgrep, and usage on a long history beside a short one. It needs `rg` on `PATH`.

use std::process::{Command, Stdio};

use super::*;

const TRIES: usize = 21;
const MESSAGES_OF_A_BRIEF_SESSION: usize = 5;

fn typical(mut work: impl FnMut()) -> f64 {
    median((0..TRIES).map(|_| timed(&mut work).0).collect())
}

pub fn measure(model: &Model) {
    let [brief, desk] = [MESSAGES_OF_A_BRIEF_SESSION, EVENTS_PER_SESSION].map(|messages| {
        let machine = host(model);
        fill(&machine, SESSIONS, messages);
        machine
    });
    let (mut clients, mut times) = ([&brief, &desk].map(Client::of), [Vec::new(), Vec::new()]);
    // By turns, so that both meet the same noise.
    for side in (0..2).cycle().take(2 * TRIES) {
        times[side].push(typical(|| assert!(clients[side].call("usage", json!({})).is_object())));
    }
    let ([short, long], [_, mut client]) = (times.map(median), clients);
    println!("\nIn {SESSIONS} sessions, usage takes {short:.3} ms at 1,000 messages and {long:.3} ms at 1,000,000.");

    let session: String = (0..EVENTS_PER_SESSION as u128).map(|number| stand_in::text(number) + "\n").collect();
    (0..SESSIONS).for_each(|index| desk.write(&format!("texts/{index}"), &session));
    let (indexing, _) = timed(|| client.call("search", json!({"text": "fox"})));
    println!(
        "The first search takes {indexing:.0} ms.\n\n| Median, in ms | banz | ripgrep | Ratio |\n|---|--:|--:|--:|"
    );
    for (name, word, hits) in [("In no message", "heron", 0), ("In 200", "4321", 20), ("In all", "quick", 20)] {
        let ours = typical(|| assert_eq!(client.call("search", json!({"text": word})).as_array().unwrap().len(), hits));
        let mut ripgrep = Command::new("rg");
        ripgrep.args(["--ignore-case", "--count", word]).arg(desk.path("texts")).stdout(Stdio::null());
        let theirs = typical(|| assert_eq!(ripgrep.status().unwrap().success(), hits > 0));
        println!("| {name} | {ours:.2} | {theirs:.1} | {:.3} |", ours / theirs);
    }
}
