//! Each mode keeps its promise, for a command and for an edit.

use serde_json::json;

use crate::support::{Machine, Model, Step, assert_has, text};

#[derive(Debug, PartialEq)]
enum Fate {
    Ran,
    Asked,
    Refused,
}

/// What becomes of a command and of an edit. Whatever asks is denied.
fn fates(desk: &Machine, model: &Model, mode: &str) -> [Fate; 2] {
    desk.start();
    desk.create_agent(&format!("--mode {mode} --yes"));
    let edit = Step::Use("Write".into(), json!({"file_path": desk.path("project/edit"), "content": "x"}));
    [("command", Step::run("touch command")), ("edit", edit)].map(|(file, step)| {
        model.on(file, [step]);
        let session = desk.open(file);
        let asked = desk.json(format!("session wait {session}"))["state"] == "waiting";
        if asked {
            desk.ok(format!("inbox deny {}", desk.item("approval")));
        }
        assert_eq!(desk.settles(&session, "idle")["mode"], mode);
        match (asked, desk.path("project").join(file).exists()) {
            (false, true) => Fate::Ran,
            (true, false) => Fate::Asked,
            (false, false) => Fate::Refused,
            (true, true) => panic!("it ran although it was denied"),
        }
    })
}

#[track_caller]
fn check(mode: &str, own_settings: serde_json::Value, expected: [Fate; 2]) {
    let model = Model::start();
    let mut desk = Machine::new("desk", &model);
    desk.write(".claude/settings.json", own_settings.to_string());
    // Claude Code refuses bypass to root.
    if mode == "bypass" && rustix::process::geteuid().is_root() {
        desk.wrapper = ["unshare", "--map-user=1000"].map(String::from).into();
    }
    assert_eq!(fates(&desk, &model, mode), expected);
}

#[test]
fn plan_changes_nothing_whatever_the_users_rules_allow() {
    check("plan", json!({"permissions": {"allow": ["Bash", "Write"]}}), [Fate::Refused, Fate::Refused]);
}

#[test]
fn ask_asks_whatever_the_users_default_mode() {
    check("ask", json!({"permissions": {"defaultMode": "acceptEdits"}}), [Fate::Asked, Fate::Asked]);
}

#[test]
fn accept_edits_passes_only_edits_whatever_the_users_rules_allow() {
    check("accept-edits", json!({"permissions": {"allow": ["Bash"]}}), [Fate::Asked, Fate::Ran]);
}

#[test]
fn auto_runs_what_is_routine() {
    check("auto", json!({}), [Fate::Ran, Fate::Ran]);
}

#[test]
fn dont_ask_refuses() {
    check("dont-ask", json!({}), [Fate::Refused, Fate::Refused]);
}

#[test]
fn bypass_never_asks_whatever_the_users_rules_ask() {
    check("bypass", json!({"permissions": {"ask": ["Bash"]}}), [Fate::Ran, Fate::Ran]);
}

#[test]
fn approving_a_plan_moves_that_one_session_to_ask() {
    let model = Model::start();
    let desk = Machine::started("desk", &model);
    desk.create_agent("--mode plan");
    model.on("go", [Step::Use("ExitPlanMode".into(), json!({})), Step::run("touch built")]);
    let session = desk.open("go");
    for title in ["Plan", "touch built"] {
        desk.settles(&session, "waiting");
        let item = &desk.items("approval")[0];
        assert_has(&item["title"], title);
        desk.ok(format!("inbox allow {}", text(&item["id"])));
    }
    desk.settles(&session, "idle");
    assert!(desk.path("project/built").exists());
    assert_eq!(desk.json(format!("session stop {session}"))["mode"], "ask");
    assert_eq!(desk.json("agent show dev")["mode"], "plan");
}
