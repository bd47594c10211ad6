//! Folders that were restored from an old copy, or copied.

use std::process::Command;

use crate::support::{Machine, Model, Step, assert_has, pair, text, until};

fn copy(from: &std::path::Path, to: &std::path::Path) {
    _ = std::fs::remove_dir_all(to);
    assert!(Command::new("cp").arg("-a").args([from, to]).status().unwrap().success());
}

fn back_up(machine: &Machine) {
    machine.ok("node stop");
    copy(&machine.path(".banz"), &machine.path("backup"));
    machine.start();
}

fn restore(machine: &Machine) {
    machine.ok("node stop");
    copy(&machine.path("backup"), &machine.path(".banz"));
    machine.start();
}

/// What each session's person has said, and the agents' names.
fn contents(machine: &Machine) -> (Vec<Vec<String>>, Vec<String>) {
    let mut said: Vec<_> =
        machine.list("session list").iter().map(|it| machine.said(&text(&it["id"]), "user")).collect();
    said.sort();
    (said, machine.list("agent list").iter().map(|agent| text(&agent["name"])).collect())
}

#[test]
fn a_restored_node_gets_its_history_back_and_says_so() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    let session = desk.open("one");
    desk.settles(&session, "idle");
    desk.write(".banz/browsers.json", format!(r#"[{{"id": "{session}", "name": "lost", "since": 0, "digest": ""}}]"#));
    desk.write(".banz/config.toml", "https.listen = '127.0.0.1:0'");
    back_up(&desk);
    desk.ok("node web revoke lost");
    desk.converse(&session, "two");
    laptop.settles(&session, "idle");
    restore(&desk);

    assert_has(laptop.ok(format!("inbox show {}", laptop.item("error"))), "The folder of desk was an old copy");
    desk.ok("node sync");
    assert!(desk.list("node web list").is_empty());
    laptop.converse(&session, "three");
    assert_eq!(desk.said(&session, "user"), ["one", "two", "three"]);
    assert_eq!((contents(&desk), desk.list("session list").len()), (contents(&laptop), 1));
}

#[test]
fn what_was_written_on_both_sides_of_a_restore_is_kept_and_three_devices_agree() {
    let model = Model::start();
    let ((desk, laptop), server) = (pair(&model), Machine::started("server", &model));
    server.join(&desk);
    desk.create_agent("");
    // So that the fork isn't on the log's first page.
    model.on("one", [Step::say(&"long ".repeat(60_000))]);
    let session = desk.open("one");
    [&laptop, &server].into_iter().for_each(|machine| drop(machine.settles(&session, "idle")));
    server.ok("node stop");
    back_up(&desk);
    desk.converse(&session, "old");
    desk.ok("agent create before --folder . --program claude");
    laptop.ok("agent show before");
    laptop.ok("node stop");

    // The server hears only the new branch, and the laptop has only the old.
    restore(&desk);
    server.start();
    desk.converse(&session, "new");
    desk.ok("agent create after --folder . --program claude");
    model.on("pending", [Step::run("touch a")]);
    desk.ok(format!("session send {session} pending"));
    server.item("approval");
    laptop.start();

    let [old, new]: [Vec<String>; 2] =
        [&["one", "old"][..], &["one", "new", "pending"]].map(|said| Vec::from_iter(said.iter().map(|&it| it.into())));
    for machine in [&desk, &laptop, &server] {
        until("both branches", || {
            let (said, agents) = contents(machine);
            (said == [new.clone(), old.clone()]
                && machine.said(&session, "user") == old
                && agents == ["after", "before", "dev"])
            .then_some(())
        });
        machine.until_no_item("approval");
    }
    server.converse(&session, "on");
    until("agreement", || (contents(&desk) == contents(&laptop) && contents(&desk) == contents(&server)).then_some(()));
    assert_has(desk.read(".banz/node.log"), "has forked");
}

#[test]
fn of_two_nodes_that_run_from_one_folder_only_one_is_let_in_and_all_say_so() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    let twin = Machine::new("desk", &model);
    back_up(&desk);
    copy(&desk.path("backup"), &twin.path(".banz"));
    laptop.until_online(&desk, true);
    twin.start();
    let says = |machine: &Machine, words| machine.json("node status")["problems"].to_string().contains(words);
    until("the warnings", || {
        let is_turned_away = [&desk, &twin].iter().any(|it| says(it, "this one is turned away"));
        (says(&laptop, "Two nodes are running as desk") && is_turned_away).then_some(())
    });

    twin.ok("node stop");
    desk.create_agent("");
    until("the agent", || laptop.list("agent list").pop());
}

#[test]
fn a_session_that_had_moved_away_stays_there_after_its_old_host_is_restored_and_uses_it() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    [&desk, &laptop].into_iter().for_each(|machine| machine.create_agent(""));
    let session = text(&desk.json("session new dev@desk one")["id"]);
    desk.settles(&session, "idle");
    back_up(&desk);
    desk.ok(format!("session move {session} --to laptop --yes"));
    laptop.ok("node stop");
    restore(&desk);
    ["two", "three", "four"].into_iter().for_each(|message| desk.converse(&session, message));
    laptop.start();

    until("the copy", || (laptop.list("session list").len() == 2).then_some(()));
    until("one host", || {
        [&desk, &laptop].iter().all(|it| it.json(format!("session show {session}"))["device"] == "laptop").then_some(())
    });
    desk.converse(&session, "on");
    assert_eq!(contents(&desk).0, [&["one", "on"][..], &["one", "two", "three", "four"]]);
    assert_eq!(model.calls().pop().unwrap().key, "dummy-laptop");
}
