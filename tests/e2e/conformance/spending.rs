//! Tokens, the limits on them, and goals.

use serde_json::{Value, json};

use super::Bench;
use crate::support::{ERRAND_REPLY, Gate, Machine, Program, Step, assert_has, text, until};

on_every_program! {
    counts_what_the_model_served,
    counts_it_whatever_happens_to_the_session,
    takes_a_goal_through_all_seven_statuses,
    compacts_a_full_context_and_continues,
}

fn counts_what_the_model_served(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    model.on("work", [program.run("touch ran")]);
    let session = desk.open("work");
    let agrees = |session: &str, earlier: u64, turns: u64| {
        let counted = || desk.json(format!("session show {session}"))["usage"].take();
        let served = |calls| json!({"input_tokens": 100 * calls, "cached_tokens": 0, "output_tokens": 10 * calls, "turns": turns});
        until("the counts to agree", || (counted() == served(model.served() - earlier)).then_some(()));
    };
    desk.ok(format!("inbox allow {}", bench.asked(&session).0));
    desk.settles(&session, "idle");
    agrees(&session, 0, 1);
    desk.ok(format!("session stop {session}"));
    desk.converse(&session, "after a stop");
    agrees(&session, 0, 2);

    let earlier = model.served();
    let fork = text(&desk.json(format!("session fork {session}"))["id"]);
    desk.converse(&fork, "in a fork");
    agrees(&fork, earlier, 1);
    desk.ok(format!("session delete {session} --yes"));
    let total = desk.json("usage")["total"].take();
    assert_eq!([&total["input_tokens"], &total["turns"]], [100 * model.served(), 3]);
}

/// Each cuts a turn short in its own way.
const MISHAPS: [fn(&Machine, &str); 4] = [
    |desk, session| {
        desk.ok(format!("session interrupt {session}"));
        desk.settles(session, "idle");
    },
    |desk, session| drop(desk.ok(format!("session stop {session}"))),
    |desk, session| {
        desk.kill_programs();
        desk.until_state(session, "failed");
    },
    |desk, _| {
        desk.kill();
        desk.start();
    },
];

fn meets_every_mishap(bench: &Bench, session: &str, step: Step) {
    let Bench { model, desk, .. } = bench;
    // A program that has lost its node may call the model once more, and can tell nobody.
    model.on("LABOUR", [step, Step::Fail(400, "too late")]);
    for (number, mishap) in MISHAPS.into_iter().enumerate() {
        desk.ok(format!("session send {session} 'LABOUR {number}'"));
        model.call_about(&format!("LABOUR {number}"));
        bench.agrees_with_the_model("a call in a turn that goes on");
        mishap(desk, session);
        desk.converse(session, "hello");
        bench.agrees_with_the_model(&format!("mishap {number}"));
    }
}

fn counts_it_whatever_happens_to_the_session(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    let session = desk.open("hello");
    desk.settles(&session, "idle");
    let usual = text(&model.call_about("hello").body["model"]);
    meets_every_mishap(bench, &session, program.run("touch ran"));
    desk.ok(format!("session send {session} /clear --yes"));
    desk.converse(&session, "afresh");
    bench.agrees_with_the_model("clearing");
    let models = desk.json("usage")["models"].take();
    assert_eq!(models[0]["name"], format!("{} {usual}", program.name()));
    assert_eq!(models[0]["output_tokens"], 10 * model.served());
}

/// The others learn or tell what a call spent only at its end.
#[test]
fn claude_code_counts_a_call_that_is_cut_short() {
    Bench::play(Program::Claude, |bench| {
        let session = text(&bench.desk.json("session new dev")["id"]);
        meets_every_mishap(bench, &session, Step::SayAround("Busy", Gate::default(), ""));
    });
}

fn takes_a_goal_through_all_seven_statuses(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    let session = text(&desk.json("session new dev")["id"]);
    let tell = |words: &str| desk.json(format!("session send {session} '/goal {words}'"))["goal"].take();
    let comes_to = |status: &str| -> Value {
        let goal = || Some(desk.json(format!("session show {session}"))["goal"].take());
        until(status, || goal().filter(|goal| goal["status"] == status));
        assert_ne!(desk.json(format!("session wait {session} --timeout 60"))["state"], "working");
        goal().unwrap()
    };
    let endless = || Step::SayAround("Busy", Gate::default(), "");
    let until_called = |calls: usize| until("a round", || (model.calls().len() > calls).then_some(()));

    model.on("SUMMIT", [endless()]);
    assert_eq!(tell("--budget 100k reach the SUMMIT")["status"], "active");
    until_called(0);
    desk.kill();
    desk.start();
    until_called(1);
    assert_eq!(desk.json(format!("session show {session}"))["state"], "working");
    tell("pause");
    assert_eq!(comes_to("paused")["objective"], "reach the SUMMIT");

    model.on("SUMMIT", vec![Step::Fail(429, "slow down"); 9]);
    tell("resume");
    comes_to("usage-limited");
    model.on("SUMMIT", [Step::say("I need rope.\n\nGOAL BLOCKED: a ROPE")]);
    tell("resume");
    comes_to("blocked");
    assert_has(&desk.items("error")[0]["title"], "a ROPE");
    assert_eq!(tell("clear")["status"], "cleared");
    assert_has(desk.fails(format!("session send {session} '/goal resume'")), "no open goal");

    // Each round works, so that only the budget can end them.
    model.on("VALLEY", [program.run("echo step >> steps")]);
    tell("--budget 500 cross the VALLEY");
    desk.ok(format!("inbox allow --for-session {}", bench.asked(&session).0));
    let spent = comes_to("budget-spent");
    assert!(spent["spent"].as_u64().unwrap() >= 500 && spent["rounds"].as_u64().unwrap() >= 2, "{spent}");
    assert!(desk.items("reply").is_empty() && desk.read("project/steps").starts_with("step\nstep\n"));
    assert_has(desk.fails(format!("session send {session} '/goal resume'")), "top-up");

    model.on("VALLEY", vec![Step::say("Across.\nGOAL COMPLETE"); 3]);
    assert!(tell("top-up 1k")["budget"].as_u64().unwrap() >= 1500);
    comes_to("complete");
    assert_has(&desk.items("reply")[0]["title"], "the goal is met");
}

fn compacts_a_full_context_and_continues(bench: &Bench) {
    let Bench { model, desk, .. } = bench;
    let session = desk.open("hello");
    model.on("ramble", [Step::say(&"VERBIAGE ".repeat(3000))]);
    for message in ["ramble", "hello again", "and again"] {
        desk.converse(&session, message);
    }
    model.fill_context(true);
    desk.ok(format!("session send {session} 'one too many'"));
    assert_has(&desk.settles(&session, "failed")["error"], "/compact to compact it and continue");

    model.fill_context(false);
    model.on("", vec![Step::say(ERRAND_REPLY); 9]);
    model.on("Go on with what", [Step::say("Going on.")]);
    desk.converse(&session, "/compact");
    assert_has(model.call_about("Go on with what").body, "GIST");
    assert_eq!(desk.items("reply")[0]["title"], "Going on.");
    bench.agrees_with_the_model("compacting");
}

#[test]
fn a_subagents_tokens_count_against_the_budget_while_it_works() {
    Bench::play(Program::Claude, |Bench { model, desk, .. }| {
        let errand = json!({"description": "An errand", "prompt": "RUMMAGE", "run_in_background": false});
        model.on("SUMMIT", [Step::Use("Agent".into(), errand)]);
        model.on("RUMMAGE", vec![Step::run("ls"); 200]);
        let session = desk.open("/goal --budget 500 reach the SUMMIT");
        assert_eq!(desk.settles(&session, "idle")["goal"]["status"], "budget-spent");
        assert!(model.calls().len() < 100, "it ran on for {} calls", model.calls().len());
    });
}
