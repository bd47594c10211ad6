//! Workflows, from draft to result.

use serde_json::{Value, json};

use crate::secretary::conversation;
use crate::sessions::desk;
use crate::support::{Gate, Machine, Model, Step, assert_has, pair, text, until};

fn steps(agents: [&str; 2]) -> String {
    let [first, second] = agents;
    format!(
        "[[step]]\nname = 'plan'\nagent = '{first}'\nprompt = 'Plan {{{{input}}}}'\n\n\
         [[step]]\nname = 'build'\nagent = '{second}'\nprompt = '{{{{plan}}}} for {{{{input}}}}'\n"
    )
}

fn comes_to(machine: &Machine, run: &str, state: &str) -> Value {
    until(state, || Some(machine.json(format!("workflow status {run}"))).filter(|it| it["state"] == state))
}

#[test]
fn a_run_goes_across_devices_and_through_restarts_without_repeating_a_step() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    [&desk, &laptop].into_iter().for_each(|machine| machine.create_agent(""));
    desk.write("project/w.toml", format!("\u{feff}{}", steps(["dev@laptop", "dev@desk"]).replace('\n', "\r\n")));
    desk.ok("workflow save ship w.toml");
    assert_has(desk.fails("workflow run ship login"), "workflow publish ship");
    laptop.ok("workflow publish ship");
    until("the news", || desk.list("workflow list").pop().filter(|it| it["state"] == "published"));
    assert_has(desk.fails("workflow run ship"), "needs");

    let gate = Gate::default();
    model.on("Plan login", [Step::After(gate.clone(), Step::say("/goal {{input}}").into())]);
    model.on("for login", [Step::say("Built.")]);
    let run = text(&desk.json("workflow run ship login")["id"]);
    model.call_about("Plan login");
    desk.kill();
    gate.open();
    assert_has(&comes_to(&laptop, &run, "waiting")["note"], "desk");
    desk.start();
    let done = comes_to(&desk, &run, "done");
    assert_eq!(desk.said(&text(&done["steps"][1]["session"]), "user"), ["> /goal {{input}} for login"]);
    assert_eq!((&done["result"], model.calls().len()), (&json!("Built."), 2));
    assert_eq!(desk.items("reply").len(), 1);
    assert_has(laptop.ok("workflow runs"), "ship");
    assert_has(desk.fails(format!("workflow cancel {run}")), "is over");
}

#[test]
fn a_step_that_fails_waits_for_the_person_and_a_cancelled_run_goes_no_further() {
    let model = Model::start();
    let desk = desk(&model);
    desk.write("project/w.toml", steps(["dev", "dev"]));
    desk.ok("workflow save ship w.toml --publish");
    model.on("Plan", [Step::After(Gate::default(), Step::say("never").into())]);
    let [resumed, cancelled, orphaned] = ["a", "b", "c"].map(|input| {
        let run = text(&desk.json(format!("workflow run ship {input}"))["id"]);
        model.call_about(&format!("Plan {input}"));
        (text(&desk.json(format!("workflow status {run}"))["steps"][0]["session"]), run)
    });
    assert_eq!(desk.json(format!("workflow cancel {}", cancelled.1))["state"], "cancelled");
    desk.settles(&cancelled.0, "stopped");
    desk.converse(&cancelled.0, "by hand");

    desk.kill();
    desk.start();
    assert_has(&comes_to(&desk, &resumed.1, "waiting")["note"], &resumed.0[..8]);
    desk.converse(&resumed.0, "go on");
    assert_eq!(desk.json(format!("workflow status {} --wait", resumed.1))["result"], "ok");
    desk.ok(format!("session delete {} --yes", orphaned.0));
    comes_to(&desk, &orphaned.1, "failed");
    assert_has(desk.ok("inbox list"), "A run of ship");
    assert_eq!(desk.list("session list").len(), 3);
}

#[test]
fn the_secretary_only_drafts_and_a_broken_file_changes_nothing() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable");
    let draft = |agent| Step::banz("workflow_draft", json!({"name": "ship", "steps": steps(["dev", agent])}));
    model.on("draft", [draft("nobody"), draft("dev"), draft("dev@desk")]);
    desk.ok("secretary say draft");
    desk.settles(&conversation(&desk), "idle");
    let outcomes: Vec<_> = desk.list("secretary ledger").iter().map(|deed| text(&deed["outcome"])).collect();
    assert_eq!(outcomes, ["refused", "done", "refused"]);
    assert_has(desk.fails("workflow run ship x"), "draft");

    desk.write("project/broken.toml", steps(["dev", "dev"]).replace("{{plan}}", "{{paln}}"));
    assert_has(desk.fails("workflow save ship broken.toml"), "broken.toml has a mistake in line 9");
    let kept = desk.json("workflow show ship");
    assert_eq!([&kept["state"], &kept["text"]], ["suggested", &steps(["dev", "dev"])]);
    desk.ok("workflow delete ship --yes");
    assert!(desk.list("workflow list").is_empty());
}
