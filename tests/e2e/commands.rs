//! Slash commands, goals, attachments and deletion, where no program differs from another.

use serde_json::Value;

use crate::sessions::desk;
use crate::support::{Gate, Model, Step, assert_has, pair, text, until};

#[test]
fn a_wrong_command_names_its_fault_and_changes_nothing() {
    let model = Model::start();
    let desk = desk(&model);
    let session = desk.open("hello");
    desk.settles(&session, "idle");
    desk.write("large", vec![0; (20 << 20) + 1]);
    desk.write("small", "");
    let goal = format!("'/goal {}'", "目".repeat(4001));
    let many = format!("hello {}", "--attach ../small ".repeat(21));
    for (arguments, cause) in [
        (&*goal, "The field goal has 4001 characters"),
        ("/rename", "needs a value"),
        ("/unqueue", "No message is waiting"),
        ("'/goal --budget 0 win'", "isn't a number of tokens"),
        ("'/goal --budget lots win'", "isn't a number of tokens"),
        ("'/goal --budget 5k'", "is empty"),
        ("'/goal win --budget 5k'", "before the goal"),
        ("'/goal pause'", "no open goal"),
        ("'/goal stop'", "pause, resume"),
        ("'/config mode=auto model=unheard-of'", "refused the change"),
        ("'/mode yolo'", "plan, ask, accept-edits"),
        ("'/effort extreme'", "low, medium, high"),
        ("'/config colour=red'", "model, effort and mode"),
        ("'/compact' --attach ../small", "takes no attachments"),
        ("hello --attach ../large", "larger than 20 MiB"),
        ("hello --attach ../absent", "No such file"),
        ("hello --attach ..", "Is a directory"),
        (&many, "20 attachments"),
    ] {
        assert_has(desk.fails(format!("session send {session} {arguments}")), cause);
    }
    assert_eq!((desk.log(&session).len(), model.calls().len()), (2, 1));
    assert_eq!(desk.json("agent show dev")["mode"], "ask");
    assert_has(desk.ok(format!("session send {session} /model")), "sonnet");
    assert_eq!(desk.json(format!("session send {session} '/goal {}'", "目".repeat(4000)))["goal"]["status"], "active");
    assert_has(desk.fails(format!("session send {session} '/goal another'")), "replaces the open goal");
}

#[test]
fn a_goal_gives_way_to_the_person_and_stops_when_it_gets_nowhere() {
    let model = Model::start();
    let desk = desk(&model);
    let gate = Gate::default();
    model.on("SUMMIT", [Step::SayAround("Thinking ", gate.clone(), "about it.")]);
    let session = desk.open("/goal reach the SUMMIT");
    model.call_about("SUMMIT");
    desk.ok(format!("session send {session} 'Take the ridge.'"));
    gate.open();
    let goal = &desk.settles(&session, "idle")["goal"];
    assert_eq!((&goal["status"], &goal["rounds"]), (&"blocked".into(), &3.into()));
    assert_eq!(model.calls()[1].prompt, "Take the ridge.");
    assert_has(&desk.items("error")[0]["title"], "used no tool");
    assert_has(desk.ok(format!("session send {session} /goal")), "reach the SUMMIT\ngoal blocked, round 3");

    model.on("SUMMIT", [Step::SayAround("Busy", Gate::default(), "")]);
    for (stop, state, status) in [
        ("session interrupt ID", "idle", "paused"),
        ("session stop ID", "stopped", "paused"),
        ("node stop", "", "active"),
    ] {
        let calls = model.calls().len();
        desk.ok(format!("session send {session} '/goal resume'"));
        until("a round", || (model.calls().len() > calls).then_some(()));
        desk.ok(stop.replace("ID", &session));
        if state.is_empty() {
            desk.start();
            until("the next round", || (model.calls().len() > calls + 1).then_some(()));
        } else {
            desk.settles(&session, state);
        }
        assert_eq!(desk.json(format!("session show {session}"))["goal"]["status"], status);
        assert!(desk.list("inbox list").is_empty());
    }
}

#[test]
fn from_another_device_all_works_but_switching_the_mode() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    let session = laptop.open("hello");
    laptop.settles(&session, "idle");
    for change in ["set ID --mode plan", "send ID '/mode bypass' --yes", "send ID '/config mode=auto'"] {
        assert_has(laptop.fails(format!("session {}", change.replace("ID", &session))), "Run this on desk");
    }
    assert_eq!(laptop.json(format!("session send {session} '/model sonnet'"))["applies"], "now");
    assert_has(laptop.ok(format!("session commands {session}")), "/context");

    let content = vec![7; 20 << 20];
    laptop.write("data.bin", &content);
    laptop.ok(format!("session send {session} look --attach ../data.bin"));
    laptop.settles(&session, "idle");
    let id = text(&laptop.log(&session).iter().find(|line| line["text"] == "look").unwrap()["attachments"][0]["id"]);
    let fork = text(&laptop.json(format!("session fork {session}"))["id"]);
    for session in [session, fork] {
        assert!(std::fs::read(desk.path(&format!(".banz/attachments/{session}/{id}/data.bin"))).unwrap() == content);
    }
}

#[test]
fn a_deleted_session_is_gone_from_every_device_and_stays_gone() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    desk.write("notes", "");
    model.on("work", [Step::run("touch a")]);
    let (kept, session) = (desk.open("hello"), text(&desk.json("session new dev work --attach ../notes")["id"]));
    laptop.item("approval");
    assert_eq!(laptop.said(&session, "user"), ["work"]);
    laptop.ok("node stop");

    let follower = desk.terminal(format!("session log {session} --follow"));
    follower.expect("touch a");
    assert_has(desk.fails(format!("session delete {session}")), "--yes");
    desk.ok(format!("session delete {session} --yes"));
    follower.expect("There is no session");
    assert!(!desk.path(&format!(".banz/attachments/{session}")).exists());

    laptop.start();
    laptop.until_no_item("approval");
    for machine in [&laptop, &desk] {
        let listed = || machine.list("session list").iter().map(|it| text(&it["id"])).collect::<Vec<_>>();
        until("the deletion to arrive", || (listed() == [&*kept]).then_some(()));
        assert_has(machine.fails(format!("session log {session}")), "There is no session");
    }
}

#[test]
fn the_board_has_a_column_for_each_work_status() {
    let model = Model::start();
    let desk = desk(&model);
    desk.open("first");
    desk.ok(format!("session mark {} --status done", desk.open("second")));
    let board = desk.json("session board");
    let titles = |status| board[status].as_array().unwrap().iter().map(|it| it["title"].clone()).collect::<Value>();
    assert_eq!(
        ["to-do", "in-progress", "done"].map(titles),
        [Value::Array(Vec::new()), ["first"].into(), ["second"].into()]
    );
}
