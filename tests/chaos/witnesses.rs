//! What happened, from outside banz: the model's calls, the marks of commands, and the processes.

use std::collections::BTreeSet;
use std::time::Instant;

use itertools::Itertools;
use serde_json::Value;

use crate::history::Rivals;
use crate::processes::{self, Process};
use crate::support::{PATIENCE, Step};
use crate::world::World;

const MARKS: &str = "marks";

/// With a session to linger in, it also leaves a process behind, which names that.
pub fn marking_command(world: &World, word: &str, lingers_in: Option<&str>) -> Step {
    let rest = lingers_in.map(|session| format!("; (nohup sh -c 'sleep 3600; :' {session} >/dev/null 2>&1 &)"));
    Step::run(&format!("echo {word} >> '{}'{}", world.evidence.join(MARKS).display(), rest.unwrap_or_default()))
}

pub fn marks(world: &World) -> Vec<String> {
    std::fs::read_to_string(world.evidence.join(MARKS)).unwrap_or_default().lines().map(String::from).collect()
}

pub fn look_for_rivals(world: &World) {
    let is_secretary = |process: &Process| process.mentions("mcp__banz");
    for (one, other) in processes::of_programs(world.members()).iter().tuple_combinations() {
        if let (Some(first), Some(second)) = (one.conversation(), other.conversation())
            && one.device != other.device
            && (first == second || is_secretary(one) && is_secretary(other))
            // The table isn't read in one instant.
            && one.is_alive()
            && other.is_alive()
        {
            let mut history = world.history();
            let (conversations, may_follow_take_over) =
                ([first.clone(), second.clone()], history.loosened_after.is_some());
            history.rivals.insert(Rivals { devices: [one.device, other.device], conversations, may_follow_take_over });
        }
    }
}

/// Gives them time, since a request that is repeated is answered while the first is still ending them.
pub fn see_gone(world: &World, processes: &[Process], after: &str) {
    let began = Instant::now();
    let has_failed = || began.elapsed() > PATIENCE || !world.history().survivors.is_empty();
    while processes.iter().any(Process::is_alive) && !has_failed() {
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    world.history().survivors.extend(processes::survivors(processes, after));
}

pub fn hear_the_model(world: &World) {
    let (mut heard, mut echoed) = (Vec::new(), BTreeSet::new());
    for call in world.model.calls() {
        let blocks = call.body["messages"].as_array().unwrap().iter().flat_map(|message| {
            let content = &message["content"];
            content.as_array().into_iter().flatten().map(|block| &block["text"]).chain([content])
        });
        let messages = blocks.filter_map(Value::as_str).map(str::trim).filter(|text| text.starts_with("message-"));
        echoed.extend(messages.duplicates().map(String::from));
        heard.extend(call.begins_turn.then(|| call.prompt.trim().to_owned()));
    }
    let mut history = world.history();
    (history.heard, history.echoed, history.ran) = (heard, echoed, marks(world));
}
