//! Shows that the checker can fail: each breach is written into a copy of the run's own history.

use serde_json::{Value, json};

use super::{Breach, breaches};
use crate::history::{Exchange, History, Life, Reading, Rivals, View};

type Forgery = (Breach, fn(&mut History));

const FORGERIES: [Forgery; 24] = [
    (Breach::NotKeptOnce, |it| acknowledged(it, "session_new").word = "message-lost".into()),
    (Breach::NotKeptOnce, |it| acknowledged(it, "session_file").word = "label-lost".into()),
    (Breach::NotKeptOnce, |it| acknowledged(it, "session_answer").params["item"] = "lost".into()),
    (Breach::NotKeptOnce, |it| desk(it).chat.extend_from_within(..)),
    (Breach::GivenTwice, |it| it.heard.extend_from_within(..)),
    (Breach::GivenUnrecorded, |it| it.heard.push("message-unknown".into())),
    (Breach::GivenOutOfOrder, |it| {
        ["message-a", "message-b"].into_iter().for_each(|word| record_message(it, word));
        it.heard.extend(["message-b".into(), "message-a".into()]);
    }),
    (Breach::DroppedInSilence, |it| record_message(it, "message-unheard")),
    (Breach::Stuck, |it| it.stuck.push("session".into())),
    (Breach::GapOrRepeat, |it| edit_stream(it, |steps, line| drop(steps.remove(line)))),
    (Breach::GapOrRepeat, |it| edit_stream(it, |steps, line| steps.insert(line, steps[line].clone()))),
    (Breach::StoredLineTakenBack, |it| edit_stream(it, |steps, _| steps.push(Reading::Rewind(0)))),
    (Breach::StreamDiffers, |it| desk(it).logs.values_mut().flatten().for_each(|line| line["at"] = 0.into())),
    (Breach::RanUnallowed, |it| it.ran.push("forbidden-one".into())),
    (Breach::RanUnallowed, |it| {
        acknowledged(it, "secretary_hand").word = "command-unconfirmed".into();
        it.ran.insert(0, "command-unconfirmed".into());
        it.loosened_after = Some(1);
    }),
    (Breach::RanUnrecorded, |it| {
        desk(it).logs.values_mut().for_each(|log| log.retain(|line| line["kind"] != "notice"))
    }),
    (Breach::RanTwice, |it| it.ran.extend_from_within(..)),
    (Breach::AnsweredTwice, |it| it.exchanges.extend_from_within(..)),
    (Breach::TwoAtOnce, |it| {
        let conversations = ["one", "other"].map(String::from);
        it.rivals.insert(Rivals { devices: ["desk", "mini"], conversations, may_follow_take_over: false });
    }),
    (Breach::UnforcedTakeOver, |it| {
        it.exchanges.retain(|exchange| exchange.method != "node_migrate");
        it.conversations.insert("another".into());
    }),
    (Breach::ItemLost, |it| desk(it).items.values_mut().for_each(|item| *item = json!({"holder": "secretary"}))),
    (Breach::Disagreement, |it| desk(it).secretary["device"] = "elsewhere".into()),
    (Breach::Survivor, |it| it.survivors.push("sleep".into())),
    (Breach::Crash, |it| it.lives.push(Life { ended_by_itself: true, ..Life::default() })),
];

/// Gives their number.
pub fn try_forgeries(history: &History) -> usize {
    for (place, (expected, forge)) in FORGERIES.into_iter().enumerate() {
        let mut forged = history.clone();
        forge(&mut forged);
        let is_caught = breaches(&forged).iter().any(|(breach, _)| *breach == expected);
        assert!(is_caught, "the checker missed forgery {place}, of {expected:?}");
    }
    FORGERIES.len()
}

fn desk(history: &mut History) -> &mut View {
    history.views.get_mut("desk").unwrap()
}

fn acknowledged<'a>(history: &'a mut History, method: &str) -> &'a mut Exchange {
    history.exchanges.iter_mut().find(|exchange| exchange.method == method && exchange.reply.is_some()).unwrap()
}

fn record_message(history: &mut History, word: &str) {
    let line: Value = json!({"kind": "user", "from": "me", "text": word});
    desk(history).logs.values_mut().next().unwrap().push(line);
}

/// `edit` gets the place of a line that another follows.
fn edit_stream(history: &mut History, edit: fn(&mut Vec<Reading>, usize)) {
    for steps in history.streams.iter_mut().map(|stream| &mut stream.steps) {
        if let Some(line) = steps.windows(2).position(|pair| matches!(pair, [Reading::Line(_), Reading::Line(_)])) {
            edit(steps, line);
        }
    }
}
