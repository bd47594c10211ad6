//! A conversation's life, from its first turn to its forks.

use itertools::Itertools;

use super::{Bench, effort_in};
use crate::support::{ERRAND_REPLY, Gate, Program, QUESTION, Step, assert_has, text, until};

on_every_program! {
    streams_queues_and_is_interrupted,
    asks_and_is_allowed_denied_and_answered,
    resumes_with_its_context_and_new_settings,
    fails_with_the_cause_and_leaves_nothing_behind,
    takes_the_folders_own_settings_only_if_trusted,
    remembers_a_grant_and_forgets_when_cleared,
    follows_its_agent_to_another_folder,
    keeps_messages_while_its_folder_is_away,
    stays_up_for_a_command_in_the_background,
    compacts_with_a_focus,
    forks_at_the_point_asked_for,
}

fn streams_queues_and_is_interrupted(Bench { program, model, desk }: &Bench) {
    let gate = Gate::default();
    model.on("first", [Step::SayAround("说明 in ", gate.clone(), "two halves")]);
    model.on("second", [Step::SayAround("Endless", Gate::default(), "")]);
    model.on("third", [program.run("touch ran")]);
    let session = text(&desk.json("session new dev")["id"]);
    let follower = desk.terminal(format!("session attach {session}"));
    desk.converse(&session, "/tmp/x is full");
    follower.expect("ok\n");
    desk.ok(format!("session send {session} first"));
    follower.expect("说明 in ");
    for message in ["second", "third", "fourth"] {
        desk.ok(format!("session send {session} {message}"));
    }
    gate.open();
    follower.expect("Endless");
    desk.ok(format!("session interrupt {session}"));
    let item = desk.item("approval");
    desk.ok(format!("session interrupt {session}"));
    desk.settles(&session, "idle");

    assert_has(desk.fails(format!("inbox allow {item}")), "already closed");
    assert!(!desk.path("project/ran").exists() && desk.items("error").is_empty());
    assert_eq!(desk.said(&session, "assistant")[1], "说明 in two halves");
    let prompts: Vec<_> = model.calls().iter().map(|call| call.prompt.trim().to_owned()).collect();
    assert_eq!(prompts, ["/tmp/x is full", "first", "second", "third", "fourth"]);
}

fn asks_and_is_allowed_denied_and_answered(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    desk.write("官网 代码/file", "");
    std::os::unix::fs::symlink(desk.path("官网 代码"), desk.path("link")).unwrap();
    desk.ok("agent set dev --folder ~/link");
    model.on("command", [program.run("echo ran >> marks; echo OUT$((40 + 2))")]);
    model.on("edit", [program.write(&desk.path("link/说明 一.md"))]);
    model.on("risky", [program.run("touch denied")]);
    model.on("choose", [program.ask()]);

    let session = desk.open("command");
    let answer = |shows: &[&str], verb: &str, words: &str| {
        let (item, shown) = bench.asked(&session);
        shows.iter().for_each(|part| assert_has(&shown, part));
        desk.ok(format!("inbox {verb} {item} {words}"));
        desk.settles(&session, "idle");
        model.calls().pop().unwrap().body
    };
    assert_has(answer(&[": echo ran >> marks; echo"], "allow", ""), "OUT42");
    assert_eq!(desk.read("官网 代码/marks"), "ran\n");
    assert_has(&desk.said(&session, "tool")[0], "echo ran >> marks");
    assert_has(&desk.said(&session, "result")[0], "OUT42");

    desk.ok(format!("session send {session} edit"));
    answer(&["说明 一.md", "CONTENT"], "allow", "");
    assert_has(desk.read("官网 代码/说明 一.md"), "CONTENT");

    desk.ok(format!("session send {session} risky"));
    assert_has(answer(&["touch denied"], "deny", "NOT-TODAY"), "NOT-TODAY");
    assert!(!desk.path("link/denied").exists());

    for words in ["Blue", "TEAL"] {
        let before = model.calls().pop().unwrap().body.to_string().matches(words).count();
        desk.ok(format!("session send {session} choose"));
        let sent = answer(&[QUESTION, "Red", "Blue"], "answer", words).to_string();
        // The question itself names Blue once.
        assert!(sent.matches(words).count() > before + usize::from(words == "Blue"), "{words} didn't reach the model");
    }
}

fn resumes_with_its_context_and_new_settings(bench: &Bench) {
    let Bench { program, desk, .. } = bench;
    let effort = if *program == Program::Codex { "xhigh" } else { "low" };
    desk.ok("agent set dev --instructions 'Sign as WREN.'");
    let session = text(&desk.json("session new dev")["id"]);
    let usual = bench.sent_after(&session, "The word is OSPREY.");
    assert_has(&usual, "Sign as WREN.");
    assert!(usual.get("dsh_session_log").is_none());

    desk.kill();
    desk.start();
    desk.ok("agent set dev --instructions 'Sign as FINCH.'");
    desk.ok(format!("session set {session} --model {} --effort {effort}", program.other_model()));
    let chosen = bench.sent_after(&session, "after a crash");
    assert_eq!((&chosen["model"], effort_in(&chosen)), (&program.other_model().into(), Some(effort.into())));
    assert_has(&chosen, "OSPREY");
    assert_has(&chosen, "Sign as FINCH.");

    desk.ok(format!("session set {session} --model default --effort default"));
    let back = bench.sent_after(&session, "back again");
    assert_eq!((&back["model"], effort_in(&back)), (&usual["model"], effort_in(&usual)));
    assert_has(&back, "OSPREY");
    assert!(!desk.said(&session, "notice").concat().contains("transcript is gone"));

    desk.ok(format!("session stop {session}"));
    std::fs::remove_dir_all(desk.path(program.transcripts())).unwrap();
    let anew = bench.sent_after(&session, "with no transcript");
    assert!(["OSPREY", "FINCH"].iter().all(|word| anew.to_string().contains(word)));
    assert_has(desk.said(&session, "notice").concat(), "transcript is gone");
}

fn fails_with_the_cause_and_leaves_nothing_behind(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    model.on("first", [Step::Fail(400, "a bad parameter")]);
    let session = desk.open("first");
    assert_has(&desk.settles(&session, "failed")["error"], "a bad parameter");

    model.on("again", vec![Step::Fail(401, "a wrong key"); 2]);
    desk.ok(format!("session send {session} again"));
    assert_has(&desk.settles(&session, "failed")["error"], "a wrong key");
    assert_eq!(model.calls().iter().map(|call| &call.body["model"]).unique().count(), 1, "another model was tried");

    // In dsh's sandbox, process ids are its own, so the mark of life is a lock.
    model.on("linger", [program.run("trap '' TERM; flock -w 60 lock sleep 600")]);
    let is_held = || std::fs::File::open(desk.path("project/lock")).is_ok_and(|file| file.try_lock().is_err());
    let endings: [&dyn Fn(); 2] = [&|| drop(desk.ok(format!("session stop {session}"))), &|| {
        desk.kill();
        desk.start();
    }];
    for end in endings {
        desk.ok(format!("session send {session} linger"));
        desk.ok(format!("inbox allow {}", bench.asked(&session).0));
        until("the command to run", || is_held().then_some(()));
        end();
        assert!(!is_held());
    }
    assert_eq!(desk.path(".banz/runs").read_dir().unwrap().count(), 0);
}

fn takes_the_folders_own_settings_only_if_trusted(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    desk.write("project/AGENTS.md", "The folder says KESTREL.");
    desk.write("project/.kimi-code/local.toml", "[[permission.rules]]\ndecision = 'allow'\npattern = 'Bash'\n");
    model.on("look", [program.run("touch ran")]);
    let heeded = [true, false].map(|trust| {
        desk.ok(format!("agent set dev --trust {trust}"));
        let asked = desk.json(format!("session wait {}", desk.open("look")))["state"] == "waiting";
        // Kimi reads that file whatever it is told.
        if *program == Program::Kimi { !asked } else { model.call_about("look").body.to_string().contains("KESTREL") }
    });
    assert_eq!(heeded, [true, false]);
}

fn remembers_a_grant_and_forgets_when_cleared(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    desk.ok("agent set dev --instructions 'Sign as WREN.'");
    model.on("build", [program.run("echo ran >> marks")]);
    model.on("other", [program.run("echo ran >> marks; touch more")]);
    let session = desk.open("build OSPREY");
    let (item, _) = bench.asked(&session);
    assert_has(desk.fails(format!("session send {session} /clear --yes")), "has work to do");
    desk.ok(format!("inbox allow {item} --for-session"));
    desk.settles(&session, "idle");

    assert_has(desk.fails(format!("session send {session} /clear")), "--yes");
    desk.ok(format!("session send {session} /clear --yes"));
    let fresh = bench.sent_after(&session, "build again").to_string();
    assert!(!fresh.contains("OSPREY") && fresh.contains("WREN"));
    assert_eq!(desk.read("project/marks"), "ran\nran\n");
    assert_eq!(desk.said(&session, "user"), ["build OSPREY", "build again"]);

    desk.ok(format!("session send {session} other"));
    bench.asked(&session);
}

fn forks_at_the_point_asked_for(bench: &Bench) {
    let desk = &bench.desk;
    let source = desk.open("The word is OSPREY.");
    desk.settles(&source, "idle");
    let fork = text(&desk.json(format!("session fork {source}"))["id"]);
    desk.ok(format!("session stop {fork}"));
    desk.converse(&source, "Then came WREN.");

    let sent = bench.sent_after(&fork, "Here came FINCH.").to_string();
    assert!(sent.contains("OSPREY") && !sent.contains("WREN") && !sent.contains("[banz]"));
    assert_eq!(desk.said(&fork, "user"), ["The word is OSPREY.", "Here came FINCH."]);
    assert!(!bench.sent_after(&source, "And here?").to_string().contains("FINCH"));

    let second = text(&desk.json(format!("session send {fork} /fork"))["id"]);
    assert_has(bench.sent_after(&second, "Once more."), "FINCH");
    assert_eq!(desk.list("session list").len(), 3);
}

fn compacts_with_a_focus(bench: &Bench) {
    let Bench { model, desk, .. } = bench;
    let session = text(&desk.json("session new dev")["id"]);
    assert_has(desk.fails(format!("session send {session} /compact")), "no context to compact");
    model.on("ramble", [Step::say(&"VERBIAGE ".repeat(3000))]);
    for message in ["ramble", "hello", "hello again"] {
        desk.converse(&session, message);
    }
    desk.ok(format!("session stop {session}"));
    assert_has(desk.fails(format!("session send {session} /compact")), "--yes");

    model.on("", [Step::say(ERRAND_REPLY)]);
    desk.ok(format!("session send {session} '/compact THE-SCHEMA' --yes"));
    desk.settles(&session, "idle");
    assert!(model.was_sent("THE-SCHEMA") && desk.list("inbox list").is_empty());
    let notice = desk.said(&session, "notice").pop().unwrap();
    let tokens: Vec<u64> = notice.split([' ', '.']).filter_map(|word| word.parse().ok()).collect();
    assert!(tokens.len() == 2 && !tokens.contains(&0), "{notice}");
    let sent = bench.sent_after(&session, "afterwards").to_string();
    assert!(sent.contains("GIST") && !sent.contains("VERBIAGE"));
}

fn keeps_messages_while_its_folder_is_away(bench: &Bench) {
    let Bench { model, desk, .. } = bench;
    desk.write("work/file", "");
    desk.ok("agent set dev --folder ~/work");
    let session = desk.open("hello");
    desk.settles(&session, "idle");
    std::fs::rename(desk.path("work"), desk.path("away")).unwrap();
    for message in ["REGRETTED", "/unqueue", "KEPT"] {
        desk.ok(format!("session send {session} {message}"));
        assert_has(&desk.settles(&session, "failed")["error"], "There is no folder");
    }
    std::fs::rename(desk.path("away"), desk.path("work")).unwrap();
    assert_has(bench.sent_after(&session, "back"), "KEPT");
    assert!(!model.was_sent("REGRETTED"));
}

fn stays_up_for_a_command_in_the_background(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    desk.ok("node stop");
    desk.write(".banz/config.toml", "[sessions]\nidle_stop = '300ms'");
    desk.start();
    model.on("busy", [program.run_in_background("until [ -e go ]; do sleep 0.1; done; touch finished")]);
    let busy = desk.open("busy");
    desk.ok(format!("inbox allow {}", bench.asked(&busy).0));
    desk.settles(&busy, "idle");

    // Once a session that fell idle later has been stopped, this one would have been too.
    desk.until_state(&desk.open("quiet"), "stopped");
    assert_eq!(desk.json(format!("session show {busy}"))["state"], "idle");
    model.on("", vec![Step::say("noticed"); 3]);
    desk.write("project/go", "");
    desk.until_state(&busy, "stopped");
    assert!(desk.path("project/finished").exists());
    assert_eq!(desk.said(&busy, "assistant").contains(&"noticed".into()), SELF_STARTERS.contains(program));
}

fn follows_its_agent_to_another_folder(bench: &Bench) {
    let Bench { program, model, desk } = bench;
    let session = desk.open("The word is OSPREY.");
    desk.settles(&session, "idle");
    desk.ok(format!("session stop {session}"));
    desk.write("elsewhere/file", "");
    desk.ok("agent set dev --folder ~/elsewhere");
    model.on("make a file", [program.run("touch ran")]);
    desk.ok(format!("session send {session} 'make a file'"));
    desk.ok(format!("inbox allow {}", bench.asked(&session).0));
    desk.settles(&session, "idle");
    assert!(desk.path("elsewhere/ran").exists());
    let sent = model.call_about("make a file").history();
    assert!(sent.contains("OSPREY") && !sent.contains("[banz]"));
}

/// Leaves a command running that ends when the file `go` appears, and the model in the turn that follows.
fn begin_own_turn(bench: &Bench, gate: &Gate) -> String {
    let Bench { program, model, desk } = bench;
    model.on("begin", [program.run_in_background("until [ -e go ]; do sleep 0.1; done")]);
    let session = desk.open("begin");
    desk.ok(format!("inbox allow {}", bench.asked(&session).0));
    desk.settles(&session, "idle");

    let calls = model.calls().len();
    model.on("", vec![Step::After(gate.clone(), Box::new(Step::say("noticed"))); 3]);
    model.on("meanwhile", vec![Step::say("heard"); 3]);
    desk.write("project/go", "");
    until("the turn to begin", || (model.calls().len() > calls).then_some(()));
    session
}

/// Codex begins no turn when a command ends.
const SELF_STARTERS: [Program; 3] = [Program::Claude, Program::Dsh, Program::Kimi];

#[test]
fn a_message_that_meets_a_turn_which_the_program_began_by_itself_is_not_lost() {
    for program in SELF_STARTERS {
        Bench::play(program, |bench @ Bench { program, desk, .. }| {
            let gate = Gate::default();
            let session = begin_own_turn(bench, &gate);
            desk.ok(format!("session send {session} meanwhile"));
            gate.open();
            desk.settles(&session, "idle");
            assert_eq!(desk.said(&session, "assistant"), ["ok", "noticed", "heard"], "{program:?}");
        });
    }
}

#[test]
fn a_turn_that_the_program_began_by_itself_shows_as_work_and_can_be_interrupted() {
    for program in SELF_STARTERS {
        Bench::play(program, |bench @ Bench { program, desk, .. }| {
            let session = begin_own_turn(bench, &Gate::default());
            desk.until_state(&session, "working");
            desk.ok(format!("session interrupt {session}"));
            desk.converse(&session, "meanwhile");
            assert_eq!(desk.said(&session, "assistant"), ["ok", "heard"], "{program:?}");
            assert_eq!(desk.said(&session, "notice").pop().unwrap(), "The turn was stopped.", "{program:?}");
        });
    }
}
