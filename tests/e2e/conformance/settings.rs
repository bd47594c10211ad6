//! Changing the model, the effort and the mode of a session that has begun.

use serde_json::Value;

use super::{Bench, effort_in};
use crate::support::{Gate, Program, Step, assert_has, text, until};

on_every_program! {
    lists_its_models_and_efforts,
    says_when_a_change_counts_and_keeps_to_that,
    switches_its_mode_and_its_agents,
}

fn lists_its_models_and_efforts(Bench { program, model, desk }: &Bench) {
    let offer = desk.json(format!("program models {}", program.name()));
    let other = |it: &&Value| it["name"] == program.other_model() || it["id"] == program.other_model();
    let efforts = &offer["models"].as_array().unwrap().iter().find(other).unwrap()["efforts"];
    assert_has(efforts, r#""low""#);
    assert_has(desk.fails("agent set dev --effort extreme"), "low");
    let listed = desk.list("program list").into_iter().find(|it| it["name"] == program.name()).unwrap();
    assert_eq!(listed["problem"], Value::Null);
    assert!(model.calls().is_empty());

    desk.settles(&desk.open("hello"), "idle");
    assert_eq!(model.call_about("hello").body["model"], offer["default_model"]);
}

fn says_when_a_change_counts_and_keeps_to_that(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    let session = text(&desk.json("session new dev")["id"]);
    let set = |flags: &str| text(&desk.json(format!("session set {session} {flags}"))["applies"]);
    let engine = |message| {
        let body = bench.sent_after(&session, message);
        assert_has(&body, "OSPREY");
        (text(&body["model"]), effort_in(&body))
    };
    let during_a_turn = |message: &str, flags: &str| {
        let gate = Gate::default();
        model.on(message, [Step::SayAround("Half", gate.clone(), " done")]);
        desk.ok(format!("session send {session} {message}"));
        model.call_about(message);
        let applies = set(flags);
        gate.open();
        desk.settles(&session, "idle");
        assert_eq!(desk.said(&session, "assistant").pop().unwrap(), "Half done");
        applies
    };
    let run = || desk.path(".banz/runs").read_dir().unwrap().map(|run| run.unwrap().file_name()).collect::<Vec<_>>();
    let (usual, other) = (engine("The word is OSPREY."), program.other_model().to_owned());
    let first_run = run();

    assert_eq!(set(&format!("--model {other}")), "now");
    assert_eq!(engine("second").0, other);
    assert_eq!(during_a_turn("third", "--effort low"), "after-turn");
    assert_eq!(engine("fourth"), (other.clone(), Some("low".into())));
    assert!(run().contains(&first_run[0]), "the program was restarted");

    assert_eq!(during_a_turn("fifth", "--model default --effort default"), "when-idle");
    assert_eq!(engine("sixth"), usual);
    desk.ok(format!("session stop {session}"));
    assert_eq!(set(&format!("--model {other}")), "next-start");
    assert_eq!(engine("seventh").0, other);
    assert_eq!(set("--model default"), "restart");
    assert_eq!(engine("eighth").0, usual.0);

    match program {
        Program::Codex | Program::Dsh => {
            set("--model typed-in");
            assert_eq!(engine("ninth").0, "typed-in");
        }
        Program::Claude | Program::Kimi => {
            assert_has(desk.fails(format!("session set {session} --model unheard-of")), "unheard-of");
            assert_eq!(engine("ninth").0, usual.0);
        }
    }
    assert_eq!(desk.json("agent show dev")["model"], Value::Null);
}

fn switches_its_mode_and_its_agents(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    model.on("make", [program.run("touch made")]);
    let session = desk.open("hello");
    desk.settles(&session, "idle");
    if *program == Program::Dsh {
        assert_has(
            desk.fails(format!("session set {session} --mode accept-edits")),
            "one mode for a whole conversation",
        );
        return assert_eq!(desk.json("agent show dev")["mode"], "ask");
    }
    assert_has(desk.fails(format!("session set {session} --mode bypass")), "--yes");
    desk.ok(format!("session send {session} '/mode plan'"));
    desk.converse(&session, "make it");
    assert_eq!([&desk.json("agent show dev")["mode"], &desk.settles(&session, "idle")["mode"]], ["plan"; 2]);
    assert!(!desk.path("project/made").exists());

    desk.ok(format!("session send {session} '/config mode=ask effort=low'"));
    desk.ok(format!("session send {session} 'make it now'"));
    desk.ok(format!("inbox deny {}", bench.asked(&session).0));
    assert_eq!(desk.settles(&session, "idle")["mode"], "ask");

    // Claude Code refuses bypass to root.
    desk.ok("node stop");
    let is_root = rustix::process::geteuid().is_root();
    desk.start_through(if is_root && *program == Program::Claude { &["unshare", "--map-user=1000"] } else { &[] });
    desk.converse(&session, "hello again");
    desk.ok(format!("session set {session} --mode bypass --yes"));
    desk.converse(&session, "make it at last");
    assert!(desk.path("project/made").exists());
}

#[test]
fn claude_code_is_held_to_a_new_mode_from_its_next_call() {
    Bench::play(Program::Claude, |Bench { model, desk, .. }| {
        desk.ok("agent set dev --mode accept-edits");
        let gate = Gate::default();
        let write = |name| Program::Claude.write(&desk.path("project").join(name));
        model.on("work", [write("before"), Step::After(gate.clone(), write("after").into())]);
        let session = desk.open("work");
        until("the first edit", || (model.calls().len() == 2).then_some(()));
        assert_eq!(desk.json(format!("session set {session} --mode plan"))["applies"], "now");
        gate.open();
        assert_eq!(desk.settles(&session, "idle")["mode"], "plan");
        assert_eq!(["before", "after"].map(|name| desk.path("project").join(name).exists()), [true, false]);
    });
}
