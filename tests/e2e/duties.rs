//! The secretary from day to day: follows, its board, its menu, recaps and failures.

use serde_json::{Value, json};

use crate::people::neighbours;
use crate::secretary::{APPROVAL, allow_it, conversation, hand_an_approval, handed_back};
use crate::sessions::desk;
use crate::support::{Gate, Machine, Model, Step, assert_has, pair, text, until};

/// Waits until the cards of the four columns have these titles.
#[track_caller]
fn until_board(machine: &Machine, expected: Value) -> Value {
    let titles = |board: &Value| {
        let column = |name| Value::from_iter(board[name].as_array().unwrap().iter().map(|card| card["title"].clone()));
        json!(["queued", "working", "needs_you", "done"].map(column))
    };
    until(&format!("the board {expected}"), || {
        Some(machine.json("secretary board")).filter(|board| titles(board) == expected)
    })
}

#[test]
fn what_it_opens_is_followed_on_the_board_and_reported_once_also_after_a_new_conversation() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    laptop.create_agent("");
    desk.ok("secretary enable --level act-for-me");
    let gate = Gate::default();
    model.on("fix", [Step::After(gate.clone(), Step::run("touch a").into()), Step::say("All green.")]);
    model.on("have it", [Step::banz("session_open", json!({"agent": "dev", "text": "fix"}))]);
    model.on(
        "All green.",
        [Step::banz("session_open", json!({"agent": "dev", "text": "more"})), Step::say("It is mended.")],
    );
    laptop.ok("secretary say 'have it done'");
    assert_eq!(until_board(&laptop, json!([[], ["fix"], [], []]))["working"][0]["opened"], true);
    gate.open();
    let session = text(&until_board(&laptop, json!([[], [], ["fix"], []]))["needs_you"][0]["id"]);

    let old = conversation(&desk);
    assert_has(laptop.fails("secretary rotate"), "--yes");
    laptop.ok("secretary rotate --yes");
    assert_eq!(desk.json(format!("session show {old}"))["archived"], true);
    laptop.ok(format!("inbox allow {}", laptop.item("approval")));
    assert_eq!(until_board(&laptop, json!([[], [], [], ["fix"]]))["done"][0]["note"], "All green.");
    until("the report", || laptop.items("reply").into_iter().find(|item| item["title"] == "It is mended."));
    let given = model.call_about("All green.").history();
    assert!(given.contains("have it done") && given.contains("sessions_that_you_follow"), "{given}");
    // A report is no leave to do more.
    assert_eq!((laptop.items("confirm").len(), laptop.list("session list").len()), (1, 1));

    assert_eq!(laptop.json(format!("secretary unfollow {session}"))["outcome"], "taken");
    laptop.converse(&session, "again");
    until_board(&desk, json!([[], [], [], []]));
    assert_eq!(desk.said(&conversation(&desk), "user").len(), 1);
    assert_eq!(
        laptop.json("secretary status")["today"],
        json!({"input_tokens": 400, "cached_tokens": 0, "output_tokens": 40, "turns": 2})
    );
}

#[test]
fn a_session_that_is_handed_over_brings_its_open_and_future_items_until_it_is_taken_back() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    laptop.create_agent("");
    desk.ok("secretary enable --level act-for-me");
    model.on("work", [Step::run("touch a"), Step::run("touch b")]);
    model.on(APPROVAL, [allow_it()]);
    let session = laptop.open("work");
    laptop.settles(&session, "waiting");
    desk.ok(format!("secretary hand {}", &session[..8]));
    handed_back(&laptop, &laptop.item("reply"));
    assert!(laptop.path("project/b").exists());
    let ledger = laptop.list("secretary ledger");
    assert_eq!(
        [&ledger[0]["rule"], &ledger[1]["rule"], &ledger[1]["level"]],
        ["handed by you", "its session was handed over", "act-for-me"]
    );
    let late = laptop.json(format!("secretary take {}", text(&ledger[1]["item"])));
    assert_has(&late["done"], "touch b");

    desk.ok("node stop");
    laptop.ok(format!("session send {session} work"));
    laptop.settles(&session, "waiting");
    assert_eq!(laptop.json(format!("secretary take {session}")), json!({"outcome": "pending", "device": "desk"}));
    desk.start();
    laptop.until_online(&desk, true);
    laptop.ok(format!("inbox allow {}", laptop.item("approval")));
    laptop.settles(&session, "waiting");
    assert_eq!((&laptop.items("approval")[0]["holder"], laptop.list("secretary ledger").len()), (&json!("me"), 2));
}

#[test]
fn stop_restart_and_a_new_conversation_lose_no_item() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable --level act-for-me");
    model.on(APPROVAL, [Step::SayAround("Hm", Gate::default(), "")]);
    let (session, _) = hand_an_approval(&desk, &model);
    let turns = || model.calls().iter().filter(|call| call.prompt.contains(APPROVAL)).count();
    let until_turns = |count| until("the turn", || (turns() == count).then_some(()));
    until_turns(1);
    assert_eq!(desk.json("secretary stop")["state"], "stopped");
    until_board(&desk, json!([["Bash: touch ran"], [], [], []]));
    desk.ok("node stop");
    desk.start();
    assert_eq!((&desk.json("secretary status")["state"], turns()), (&json!("stopped"), 1));

    hand_an_approval(&desk, &model);
    until_turns(2);
    desk.ok("secretary restart");
    until_turns(3);
    model.on(APPROVAL, [allow_it()]);
    desk.ok("secretary rotate --yes");
    until("the command", || desk.path("project/ran").exists().then_some(()));
    until_board(&desk, json!([[], [], [], ["Bash: touch ran"]]));

    desk.ok(format!("secretary follow {session}"));
    desk.ok("secretary disable");
    desk.ok("secretary enable");
    assert_eq!(desk.json("secretary board")["done"][0]["followed"], true);
}

#[test]
fn an_idle_secretary_holds_no_program_and_its_next_turn_begins_a_new_conversation() {
    let model = Model::start();
    let desk = Machine::new("desk", &model);
    desk.write(".banz/config.toml", "sessions.secretary_idle_stop = '1ms'");
    desk.start();
    desk.ok("secretary enable");
    desk.ok("secretary set --rotate-after 1s");
    desk.ok("secretary say word-one");
    let old = conversation(&desk);
    desk.item("reply");
    desk.until_state(&old, "stopped");
    assert_eq!(desk.path(".banz/runs").read_dir().unwrap().count(), 0);
    std::thread::sleep(std::time::Duration::from_millis(1100));
    assert_eq!((model.calls().len(), conversation(&desk)), (1, old.clone()));
    assert_ne!(desk.json("secretary say word-two")["id"], old);
    assert_has(model.call_about("word-two").history(), "word-one");
}

#[test]
fn a_recap_comes_on_the_persons_return_and_only_if_something_has_happened() {
    let model = Model::start();
    let (near, far) = neighbours(&model);
    let laptop = Machine::started("laptop", &model);
    laptop.join(&near);
    near.ok("secretary enable");
    assert_eq!(near.json("secretary recap")["text"], Value::Null);
    near.ok("secretary set --recap-after 1s");
    let stay_away = || std::thread::sleep(std::time::Duration::from_millis(1100));
    near.ok("inbox list");
    stay_away();
    assert_has(laptop.ok("secretary recap"), "Nothing has happened");
    assert!(model.calls().is_empty());

    model.on("The person is back", [Step::say("far asked about lunch.")]);
    far.ok("chat send near lunch?");
    stay_away();
    laptop.ok("inbox list");
    assert_has(model.call_about("The person is back").prompt, "lunch?");
    assert_eq!(laptop.json("secretary recap")["text"], "far asked about lunch.");
    assert_eq!(model.calls().len(), 1);

    // What came just before the person left is still there for the asking.
    far.ok("chat send near dinner?");
    near.ok("inbox list");
    stay_away();
    laptop.ok("secretary recap");
    assert_has(model.call_about("dinner?").prompt, "It is now");
}

#[test]
fn failures_back_off_then_stop_it_and_the_person_is_told() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable");
    desk.ok("secretary profiles use waiting");
    model.on("[banz]", [Step::Fail(400, "no credit")]);
    (0..5).for_each(|_| drop(desk.open("hello")));
    until("it to give up", || desk.items("error").into_iter().find(|it| text(&it["title"]).contains("3 failed turns")));
    desk.settles(&desk.open("hello"), "idle");
    let status = desk.json("secretary status");
    assert_eq!(
        [&status["state"], &status["holding"], &status["today"]["turns"]],
        [&json!("stopped"), &json!(0), &json!(3)]
    );
    assert_eq!(desk.items("reply").len(), 6);

    model.on("[banz]", []);
    desk.ok("secretary restart");
    desk.open("hello");
    until("a turn that works", || {
        desk.items("reply").into_iter().find(|it| it["note"].to_string().contains("left it to you"))
    });
}

#[test]
fn two_secretaries_stop_answering_each_other() {
    let model = Model::start();
    let (near, far) = neighbours(&model);
    for (machine, other) in [(&near, "far"), (&far, "near")] {
        machine.ok("secretary enable --level act-for-me");
        machine.ok("secretary profiles use chat");
        model.on(
            &format!(r#""contact":"{other}""#),
            [Step::banz("chat_send", json!({"to": other, "text": "And you?"}))],
        );
    }
    far.ok("chat send near hello");
    until("the end", || {
        near.items("chat").into_iter().find(|item| item["note"].to_string().contains("as far as it may"))
    });
    assert_eq!((near.ok("--json chat log far").lines().count(), near.items("chat").len()), (1 + 2 * 8, 1));
}

#[test]
fn the_ledger_marks_what_a_holder_did_while_it_was_cut_off() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    desk.ok("secretary enable --level act-for-me");
    model.on("early", [Step::banz("session_open", json!({"agent": "dev", "text": "one"}))]);
    desk.ok("secretary say early");
    until("the first deed", || laptop.list("secretary ledger").pop().filter(|deed| deed["outcome"] == "done"));

    // Never on together, so neither hears of the other.
    desk.ok("node stop");
    laptop.ok("node migrate --force --yes");
    laptop.ok("node stop");
    desk.start();
    model.on(APPROVAL, [allow_it()]);
    hand_an_approval(&desk, &model);
    until("the command", || desk.path("project/ran").exists().then_some(()));
    laptop.start();
    until("the desk to step down", || (desk.json("secretary status")["device"] == "laptop").then_some(()));
    let ledger = until("both deeds", || Some(laptop.list("secretary ledger")).filter(|deeds| deeds.len() == 2));
    assert_eq!([&ledger[0]["cut_off"], &ledger[1]["cut_off"]], [false, true]);
}
