//! Usage limits that reset, and a computer that stays awake.

use serde_json::json;

use crate::support::{Gate, Machine, Model, Program, Step, assert_has, text, until};

/// Gives two sessions that the limit has stopped, of which the second has a goal.
fn meet_a_limit(program: Program, model: &Model, resets: i64) -> (Machine, [String; 2]) {
    let mut desk = program.machine(model);
    // Claude Code names the time only to a subscriber.
    desk.env.retain(|(name, _)| *name != "ANTHROPIC_API_KEY");
    desk.env.push(("CLAUDE_CODE_OAUTH_TOKEN", "dummy".into()));
    desk.start();
    desk.ok(format!("agent create dev --folder . --program {}", program.name()));
    model.on("SUMMIT", vec![Step::Limited(resets); 9]);
    let sessions = ["climb the SUMMIT", "/goal reach the SUMMIT"].map(|message| desk.open(message));
    sessions.iter().for_each(|session| assert_has(&desk.settles(session, "failed")["error"], "usage or rate limit"));
    (desk, sessions)
}

fn carries_on_after_a_limit(program: Program) {
    let (model, resets) = (Model::start(), jiff::Timestamp::now().as_second() + 3600);
    let (mut desk, [plain, pursuing]) = meet_a_limit(program, &model, resets);
    let left = desk.open("another SUMMIT");
    assert_eq!(desk.settles(&left, "failed")["limit"], json!({"resets": resets * 1000, "carries_on": false}));
    for session in [&plain, &pursuing, &left] {
        assert_has(desk.ok(format!("session carry-on {session}")), "Limit resets");
    }
    desk.ok(format!("session carry-on {left} --off"));
    desk.kill();
    desk.start();
    assert_eq!(desk.settles(&plain, "failed")["limit"], json!({"resets": resets * 1000, "carries_on": true}));

    desk.ok("node stop");
    model.on("SUMMIT", vec![Step::say("GOAL COMPLETE"); 9]);
    desk.shift_clock("+2h");
    desk.start();
    assert_eq!(desk.settles(&plain, "idle")["limit"], json!({"resets": null, "carries_on": true}));
    assert_has(model.call_about("has now reset").history(), "climb the SUMMIT");
    assert_eq!(desk.settles(&pursuing, "idle")["goal"]["status"], "complete");
    desk.settles(&left, "failed");
    assert_eq!(Vec::from_iter(desk.items("error").iter().map(|item| text(&item["session"]))), [left]);
}

#[test]
fn claude_code_says_when_its_limit_resets_and_carries_on_then() {
    carries_on_after_a_limit(Program::Claude);
}

#[test]
fn codex_says_when_its_limit_resets_and_carries_on_then() {
    carries_on_after_a_limit(Program::Codex);
}

#[test]
fn dsh_and_kimi_name_no_time_and_so_wait_for_the_person() {
    for program in [Program::Dsh, Program::Kimi] {
        let (desk, [plain, _]) = meet_a_limit(program, &Model::start(), jiff::Timestamp::now().as_second() + 3600);
        assert_eq!(
            desk.json(format!("session carry-on {plain}"))["limit"],
            json!({"resets": null, "carries_on": true})
        );
    }
}

#[test]
fn the_computer_is_kept_awake_while_any_turn_runs_and_no_longer_than_the_node() {
    let model = Model::start();
    let mut desk = Machine::new("desk", &model);
    // A test has no login manager of its own, so this stands in for the command.
    let inhibitor = r#"[ -e ~/up ] || { echo "no bus" >&2; exit 1; }
        shift $(($# - 1)); echo held >> ~/locks; "$1"; echo freed >> ~/locks"#;
    ["systemd-inhibit", "caffeinate"].into_iter().for_each(|name| desk.write_program(name, inhibitor));
    let home = desk.path("").display().to_string();
    desk.env.iter_mut().filter(|(name, _)| *name == "PATH").for_each(|(_, path)| *path = format!("{home}:{path}"));
    desk.start();
    desk.create_agent("");
    assert_has(desk.ok("doctor"), "no bus");
    desk.write("up", "");
    let locks = |wanted: &str| until(wanted, || (desk.read("locks") == wanted).then_some(()));

    model.on("work", [Step::SayAround("Busy", Gate::default(), "")]);
    let sessions = [desk.open("work"), desk.open("work")];
    locks("held\n");
    for (session, wanted) in sessions.iter().zip(["held\n", "held\nfreed\n"]) {
        desk.ok(format!("session stop {session}"));
        locks(wanted);
    }
    desk.open("work");
    locks("held\nfreed\nheld\n");
    desk.kill();
    locks("held\nfreed\nheld\nfreed\n");
}
