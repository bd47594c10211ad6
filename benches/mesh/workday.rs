//! Search beside ripgrep, and usage on a long history beside a short one. It needs `rg` on `PATH`.

use std::process::{Command, Stdio};

use super::*;

const TRIES: usize = 21;

fn typical(mut work: impl FnMut()) -> f64 {
    median((0..TRIES).map(|_| timed(&mut work).0).collect())
}

pub fn measure(model: &Model) {
    let desk = host(model);
    let mut client = Client::of(&desk);
    desk.settles(&desk.open("flood 1000"), "idle");
    let short = typical(|| assert!(client.call("usage", json!({})).is_object()));
    fill(&desk, SESSIONS + 1);
    let long = typical(|| assert!(client.call("usage", json!({})).is_object()));
    println!(
        "\nUsage takes {short:.2} ms at 1,000 messages in one session, and {long:.2} ms at 1,000,000 in {SESSIONS}."
    );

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
