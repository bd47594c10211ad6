//! How much was done, since a run in which nothing gets through breaks no promise either.

use std::collections::BTreeMap;

use crate::faults::ROUND;
use crate::history::{History, Reading};
use crate::witnesses;
use crate::world::World;

/// Whether each thing that no timing can prevent has happened.
pub fn is_enough(world: &World) -> bool {
    work(&world.history()).iter().all(|&(_, count)| count > 0) && !witnesses::marks(world).is_empty()
}

pub fn counts(history: &History) -> BTreeMap<String, usize> {
    let readings = || history.streams.iter().flat_map(|stream| &stream.steps);
    let others = [
        ("turns at the model", history.heard.len()),
        ("commands that ran", history.ran.len()),
        ("lines streamed", readings().filter(|it| matches!(it, Reading::Line(_))).count()),
        ("streams resumed", readings().filter(|it| matches!(it, Reading::From(1..))).count()),
    ];
    let faults = ROUND.map(|(kind, _)| {
        (format!("fault: {kind:?}"), history.faults.iter().filter(|(_, fault)| fault.kind == kind).count())
    });
    let named = |(name, count): (&str, usize)| (name.to_owned(), count);
    let mut counts: BTreeMap<_, _> = work(history).into_iter().chain(others).map(named).chain(faults).collect();
    assert!(counts.values().all(|&count| count > 0), "the run did too little: {counts:#?}");

    let by_chance = [
        ("by chance: rewinds", readings().filter(|it| matches!(it, Reading::Rewind(_))).count()),
        ("by chance: take-overs", history.conversations.len() - 1),
        ("by chance: stops for a full disk", history.lives.iter().filter(|life| life.ended_by_itself).count()),
        ("by chance: requests left in doubt", history.exchanges.iter().filter(|it| it.reply.is_none()).count()),
    ];
    counts.extend(by_chance.map(named));
    counts
}

fn work(history: &History) -> [(&'static str, usize); 10] {
    let count = |method| history.acknowledged(method).count();
    let answers = |is_allow: bool| {
        history.acknowledged("session_answer").filter(|(it, _)| (it.params["answer"] == "allow") == is_allow).count()
    };
    [
        ("messages", history.acknowledged_messages().count()),
        ("approvals allowed", answers(true)),
        ("approvals denied", answers(false)),
        ("items handed over", count("secretary_hand")),
        ("secretary's requests answered", count("inbox_answer")),
        ("chat messages", count("chat_send")),
        ("labels", count("session_file")),
        ("sessions stopped", count("session_stop")),
        ("sessions moved", count("session_move")),
        ("secretary moved", count("node_migrate")),
    ]
}
