//! Pairing, links and sync.

use rustix::process::Signal;

use crate::support::{Machine, Model, Step, assert_has, pair, text, until};

fn assert_alone(machines: [&Machine; 2]) {
    assert_eq!(machines.map(|machine| machine.list("node list").len()), [1, 1]);
}

fn with_last_letter_changed(code: &str) -> String {
    format!("{}{}", &code[..13], if code.ends_with('A') { 'B' } else { 'A' })
}

#[test]
fn a_wrong_code_changes_nothing_and_a_used_one_lets_nobody_else_in() {
    let model = Model::start();
    let [desk, laptop, third] = ["desk", "laptop", "third"].map(|name| Machine::started(name, &model));
    let code = desk.invite();
    assert_has(laptop.fails(laptop.join_line(&desk, "hello")), "isn't a code");
    assert_has(laptop.fails(laptop.join_line(&desk, &with_last_letter_changed(&code))), "code is wrong");
    assert_has(desk.fails(desk.join_line(&desk, &code)), "this device's own");
    assert_alone([&desk, &laptop]);

    laptop.ok(laptop.join_line(&desk, &code.to_lowercase()));
    assert_has(third.fails(third.join_line(&desk, &code)), "has been used");
    assert_eq!([&desk, &laptop, &third].map(|machine| machine.list("node list").len()), [2, 2, 1]);
    assert_has(laptop.fails(laptop.join_line(&third, &third.invite())), "already shares an account");
}

#[test]
fn a_code_dies_of_wrong_guesses() {
    let model = Model::start();
    let [desk, laptop] = ["desk", "laptop"].map(|name| Machine::started(name, &model));
    let code = desk.invite();
    for _ in 0..5 {
        laptop.fails(laptop.join_line(&desk, &with_last_letter_changed(&code)));
    }
    assert_has(laptop.fails(laptop.join_line(&desk, &code)), "too many wrong tries");
    assert_alone([&desk, &laptop]);
}

#[test]
fn a_code_dies_of_age() {
    let model = Model::start();
    let (desk, laptop) = (Machine::new("desk", &model), Machine::started("laptop", &model));
    desk.write(".banz/config.toml", "[node]\ninvite_valid = \"1ms\"");
    desk.start();
    assert_has(laptop.fails(laptop.join_line(&desk, &desk.invite())), "has expired");
    assert_alone([&desk, &laptop]);
}

#[test]
fn a_stranger_is_turned_away_with_a_line_in_the_log() {
    let (desk, laptop) = pair(&Model::start());
    laptop.create_agent("");
    // The desk keeps its key and forgets all else, so the laptop that dials it is now a stranger.
    desk.ok("node stop");
    std::fs::remove_dir_all(desk.path(".banz/store")).unwrap();
    laptop.ok("node stop");
    desk.start();
    laptop.start();
    until("the refusal", || desk.read(".banz/node.log").contains("isn't a member of this account").then_some(()));
    until("the reason", || laptop.read(".banz/node.log").contains("banz node join").then_some(()));
    assert_eq!((desk.list("node list").len(), desk.list("agent list").len()), (1, 0));
    laptop.until_online(&desk, false);
}

#[test]
fn a_member_passes_on_the_history_of_one_that_is_off() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    let session = desk.open("hello");
    laptop.settles(&session, "idle");
    let history = desk.log(&session);
    desk.ok("node stop");

    let third = Machine::started("third", &model);
    third.join(&laptop);
    until("the history", || (third.list("session list").len() == 1 && third.log(&session) == history).then_some(()));
    assert_eq!(third.json(format!("session show {session}"))["online"], false);
    assert_has(third.fails(format!("session send {session} more")), "desk is offline");
}

#[test]
fn a_peer_that_falls_silent_goes_offline_and_a_follower_then_misses_nothing() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    model.on("two", [Step::say("the end")]);
    let session = desk.open("one");
    let follower = laptop.terminal(format!("--json session log {session} --follow"));
    follower.expect("\"ok\"");

    let frozen = laptop.json("node status");
    laptop.signal(&frozen, Signal::STOP);
    desk.converse(&session, "two");
    desk.until_online(&laptop, false);
    laptop.signal(&frozen, Signal::CONT);

    follower.expect("the end");
    assert_eq!(follower.screen(), desk.ok(format!("--json session log {session}")));
    desk.until_online(&laptop, true);
    assert_eq!(laptop.items("reply").len(), 1);
    assert_eq!(model.calls().len(), 2);
}

#[test]
fn a_peer_that_restarts_takes_the_place_of_its_old_connection_without_a_break() {
    let (desk, laptop) = pair(&Model::start());
    desk.create_agent("");
    for _ in 0..3 {
        desk.kill();
        desk.start();
        desk.until_online(&laptop, true);
        (0..20).for_each(|edit| drop(laptop.ok(format!("agent set dev --description {edit}"))));
    }
    assert_eq!(laptop.json("agent show dev")["revision"], 61);
    let log = desk.read(".banz/node.log");
    assert!(!log.rsplit_once("started").unwrap().1.contains("disconnected"), "{log}");
}

#[test]
fn a_device_that_was_in_use_keeps_its_agents_and_drops_its_secretary() {
    let model = Model::start();
    let [desk, laptop] = ["desk", "laptop"].map(|name| Machine::started(name, &model));
    desk.create_agent("");
    desk.ok("secretary enable");
    laptop.create_agent("");
    laptop.ok("secretary enable --level act-for-me");

    let join = laptop.join_line(&desk, &desk.invite());
    assert_has(laptop.fails(&join), "drops this device's own secretary");
    laptop.ok(join + " --yes");
    for machine in [&desk, &laptop] {
        until("both agents", || (machine.list("agent list").len() == 2).then_some(()));
        let secretary = machine.json("secretary status");
        assert_eq!([text(&secretary["device"]), text(&secretary["level"])], ["desk", "ask-first"]);
    }
    assert_has(desk.fails("agent show dev"), "dev@laptop");
    assert_eq!(desk.json("agent show dev@laptop")["device"], "laptop");
}

#[test]
fn a_clock_that_is_a_day_off_is_named_and_changes_no_outcome() {
    let model = Model::start();
    let [desk, far] = ["desk", "far"].map(|name| Machine::started(name, &model));
    let mut laptop = Machine::new("laptop", &model);
    laptop.shift_clock("+1d");
    laptop.start();
    laptop.join(&desk);
    far.meet(&laptop);
    assert_has(desk.ok("node status"), "The clock of laptop is 14");
    assert_has(desk.read(".banz/node.log"), "The clock of laptop");

    laptop.ok("node rename early --device desk");
    until("the name", || (desk.json("node status")["name"] == "early").then_some(()));
    desk.ok("node rename later");
    until("the later name", || laptop.ok("node list").contains("later").then_some(()));
    for (from, line) in [(&laptop, "far one"), (&far, "laptop two"), (&laptop, "far three")] {
        assert_has(from.ok(format!("chat send {line}")), "Delivered");
    }
    let chat = far.ok("chat log laptop");
    assert_eq!(Vec::from_iter(chat.lines().skip(1).step_by(2)), ["  one", "  two", "  three"]);
    desk.create_agent("");
    model.on("work", [Step::run("touch a")]);
    let session = laptop.open("work");
    laptop.ok(format!("inbox allow {}", laptop.item("approval")));
    laptop.settles(&session, "idle");
}
