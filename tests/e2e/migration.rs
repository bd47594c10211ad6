//! Moving the secretary, and taking it over.

use serde_json::json;

use crate::secretary::{APPROVAL, allow_it, conversation, hand_an_approval, handed_back};
use crate::support::{Gate, Machine, Model, Step, assert_has, pair, until};

pub fn say(machine: &Machine, message: &str) {
    machine.ok(format!("secretary say {message}"));
    machine.settles(&conversation(machine), "idle");
}

#[test]
fn the_conversation_goes_there_and_back_and_survives_kills() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.ok("secretary enable");
    say(&desk, "word-one");
    let session = conversation(&desk);

    assert_eq!(laptop.json("node migrate")["device"], "laptop");
    desk.kill();
    laptop.kill();
    laptop.start();
    say(&laptop, "word-two");
    desk.start();
    laptop.until_online(&desk, true);
    laptop.ok("node migrate --to desk");
    say(&laptop, "word-three");

    let keys: Vec<_> = model.calls().into_iter().map(|call| call.key).collect();
    assert_eq!(keys, ["dummy-desk", "dummy-laptop", "dummy-desk"]);
    let messages = model.call_about("word-three").body["messages"].to_string();
    assert!(messages.contains("word-one") && messages.contains("word-two") && !messages.contains("[banz]"));
    assert_eq!(conversation(&desk), session);
    assert_eq!(desk.log(&session), laptop.log(&session));
}

#[test]
fn a_device_that_cannot_run_it_refuses_and_it_stays() {
    let model = Model::start();
    let (desk, mut laptop) = (Machine::started("desk", &model), Machine::new("laptop", &model));
    laptop.env.retain(|(name, _)| *name != "ANTHROPIC_API_KEY");
    laptop.start();
    laptop.join(&desk);
    desk.ok("secretary enable");
    assert_has(laptop.fails("node migrate"), "isn't logged in");
    assert_has(laptop.fails("node migrate --profile work"), "no profile");
    say(&laptop, "still-there");
    assert_eq!(model.call_about("still-there").key, "dummy-desk");

    laptop
        .run_with_input(&format!("profile create work --program claude --base-url {} --key-stdin", model.url), b"own");
    laptop.ok("node migrate --profile work");
    say(&laptop, "moved");
    assert_eq!(model.call_about("moved").key, "own");
}

#[test]
fn a_transcript_that_cannot_be_stored_calls_the_move_off() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.ok("secretary enable");
    say(&desk, "word-one");
    laptop.write(".claude/projects", "a file where a folder belongs");
    assert_has(laptop.fails("node migrate"), ".claude/projects");
    say(&laptop, "word-two");
    assert_eq!(model.call_about("word-two").key, "dummy-desk");
}

#[test]
fn a_move_waits_for_the_turn_and_messages_follow_it() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.ok("secretary enable");
    let gate = Gate::default();
    model.on("slow", [Step::SayAround("Nearly ", gate.clone(), "FINISHED")]);
    desk.ok("secretary say slow");
    model.call_about("slow");
    let mut moving = laptop.terminal("node migrate");
    until("the move to begin", || desk.read(".banz/node.log").contains("draining").then_some(()));
    let mut saying = desk.terminal("secretary say meanwhile");
    gate.open();
    assert!(moving.finish() && saying.finish(), "{}{}", moving.screen(), saying.screen());

    assert_has(&model.call_about("meanwhile").body["messages"], "FINISHED");
    say(&desk, "afterwards");
    assert_eq!(model.calls().len(), 3);
    assert_eq!(model.call_about("afterwards").key, "dummy-laptop");
}

#[test]
fn its_requests_move_with_it() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    laptop.create_agent("");
    desk.ok("secretary enable");
    model.on(APPROVAL, [allow_it()]);
    let (session, _) = hand_an_approval(&laptop, &model);
    let request = laptop.item("confirm");
    laptop.ok("node migrate");
    desk.ok("node stop");
    laptop.ok(format!("inbox allow {request}"));
    laptop.settles(&session, "idle");
    assert!(laptop.path("project/ran").exists());
    assert_eq!(model.call_about("allowed your request").key, "dummy-laptop");
}

#[test]
fn a_take_over_carries_a_note_and_the_old_holder_steps_down() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    laptop.create_agent("");
    desk.ok("secretary enable --level act-for-me");
    say(&laptop, "word-one");
    let old = conversation(&laptop);
    model.on(APPROVAL, [Step::SayAround("Hm", Gate::default(), "")]);
    let (_, begun) = hand_an_approval(&laptop, &model);
    laptop.until_state(&old, "working");

    desk.kill();
    assert_has(laptop.fails("node migrate"), "--force");
    assert_has(laptop.fails("node migrate --force"), "--yes");
    laptop.ok("node migrate --force --yes");
    assert_has(handed_back(&laptop, &begun), "possibly handled");
    say(&laptop, "word-two");
    assert_has(&model.call_about("word-two").body["messages"], "word-one");
    assert_ne!(conversation(&laptop), old);

    desk.start();
    until("the desk to hear", || (desk.json("secretary status")["device"] == "laptop").then_some(()));
    assert_has(desk.fails(format!("session send {old} hello")), "earlier conversation");
    say(&desk, "word-three");
    assert_eq!(model.call_about("word-three").key, "dummy-laptop");
    assert!(!laptop.path("project/ran").exists());
}

#[test]
fn a_change_that_the_holder_cannot_hear_is_pending_and_counts_before_it_acts_again() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    laptop.create_agent("");
    desk.ok("secretary enable --level act-for-me");
    model.on(APPROVAL, [allow_it()]);
    desk.ok("node stop");
    hand_an_approval(&laptop, &model);
    assert_eq!(laptop.json("secretary set --level ask-first")["pending"], "desk");

    desk.start();
    laptop.item("confirm");
    assert!(!laptop.path("project/ran").exists());
    assert_eq!(laptop.json("secretary disable")["pending"], json!(null));
}
