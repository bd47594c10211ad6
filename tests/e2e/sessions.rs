//! Conversations with the real Claude Code, when all goes well.

use std::path::Path;

use serde_json::json;

use crate::support::{Gate, Machine, Model, Step, assert_has, pair, text};

pub fn desk(model: &Model) -> Machine {
    let desk = Machine::started("desk", model);
    desk.create_agent("");
    desk
}

#[test]
fn the_model_keeps_its_context_across_an_idle_stop_a_restart_and_a_switch() {
    let model = Model::start();
    let desk = Machine::new("desk", &model);
    desk.write(".banz/config.toml", "[sessions]\nidle_stop = \"50ms\"");
    desk.start();
    desk.create_agent("");
    let session = desk.open("The word is OSPREY.");
    let remembers = |question: &str| {
        desk.ok(format!("session send {session} {question}"));
        let call = model.call_about(question);
        assert_has(&call.body["messages"], "OSPREY");
        assert!(!call.body.to_string().contains("transcript isn't available"));
        desk.json(format!("session wait {session}"));
        call.body["model"].clone()
    };
    desk.until_state(&session, "stopped");
    remembers("after-idle");

    desk.kill();
    desk.write(".banz/config.toml", "");
    desk.start();
    assert_ne!(remembers("after-restart"), "claude-sonnet-5-6");

    assert_eq!(desk.json(format!("session set {session} --model claude-sonnet-5-6"))["applies"], "now");
    assert_eq!(remembers("after-switch"), "claude-sonnet-5-6");
}

#[test]
fn a_transcript_that_is_damaged_or_gone_is_said_and_made_up_for() {
    let model = Model::start();
    let desk = desk(&model);
    let session = desk.open("The word is OSPREY.");
    let damage = |file: &Path| std::fs::write(file, "{\"type\":").unwrap();
    let delete = |file: &Path| std::fs::remove_file(file).unwrap();
    for (question, spoil) in [("Damaged?", &damage as &dyn Fn(&Path)), ("Deleted?", &delete)] {
        desk.settles(&session, "idle");
        assert_eq!(desk.json(format!("session stop {session}"))["state"], "stopped");
        let files = walkdir::WalkDir::new(desk.path(".claude/projects")).into_iter().flatten();
        files.filter(|file| file.file_type().is_file()).for_each(|file| spoil(file.path()));
        desk.converse(&session, question);
        assert_has(&model.call_about(question).body["messages"], "OSPREY");
    }
    assert_eq!(desk.said(&session, "notice").concat().matches("transcript is gone").count(), 2);
}

#[test]
fn messages_queue_during_a_turn_and_an_interrupt_ends_only_the_turn() {
    let model = Model::start();
    let desk = desk(&model);
    model.on("first", [Step::SayAround("Thinking", Gate::default(), " for ever")]);
    let session = desk.open("first");
    model.call_about("first");
    desk.ok(format!("session send {session} second"));
    assert_eq!(desk.json(format!("session send {session} third"))["queued"], 2);
    assert_eq!(desk.json(format!("session wait {session} --timeout 0.05"))["state"], "working");

    desk.ok(format!("session interrupt {session}"));
    desk.settles(&session, "idle");
    assert_eq!(model.calls().iter().map(|call| call.prompt.trim()).collect::<Vec<_>>(), ["first", "second", "third"]);
    assert_eq!((desk.items("reply").len(), desk.items("error").len()), (1, 0));
    desk.ok(format!("inbox done {}", desk.item("reply")));
    assert!(desk.list("inbox list").is_empty());
}

#[test]
fn of_two_answers_at_once_one_wins_and_the_command_runs_once() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    model.on("go", [Step::run("echo ran >> marks")]);
    let session = desk.open("go");
    let allow = format!("inbox allow {}", laptop.item("approval"));
    let mut answers = [desk.terminal(&allow), laptop.terminal(&allow)];
    assert_eq!(answers.iter_mut().map(|answer| u8::from(answer.finish())).sum::<u8>(), 1);
    laptop.settles(&session, "idle");
    assert_eq!(desk.read("project/marks"), "ran\n");
    assert!(laptop.items("approval").is_empty());
}

#[test]
fn attach_answers_approvals_and_questions() {
    let model = Model::start();
    let desk = desk(&model);
    let options = [json!({"label": "Red", "description": "warm"}), json!({"label": "Blue", "description": "cool"})];
    let question = json!({"questions": [{"question": "Which colour?", "header": "Colour", "multiSelect": false, "options": options}]});
    let steps = [
        Step::run("touch a"),
        Step::run("touch b"),
        Step::Use("AskUserQuestion".into(), question),
        Step::say("All done."),
    ];
    model.on("go", steps);
    let session = desk.open("go");
    let mut attach = desk.terminal(format!("session attach {session}"));
    attach.expect("touch a)?\n[y]");
    attach.type_line("no idea what this does");
    attach.expect("That line was not sent");
    for (prompt, answer) in
        [("touch a)?\n[y]", "y"), ("touch b)?\n[y]", "n not that one"), ("Type your answer", "Teal")]
    {
        attach.expect(prompt);
        attach.type_line(answer);
    }
    attach.expect("All done.");
    desk.settles(&session, "idle");
    attach.type_line("/clear");
    attach.expect("Go on?");
    attach.type_line("y");
    assert!(attach.finish());
    assert_has(attach.screen(), "The context was cleared.");
    assert!(desk.path("project/a").exists() && !desk.path("project/b").exists());
    let messages = &model.call_about("go").body["messages"];
    assert_has(messages, "not that one");
    assert_has(messages, "Teal");
}

#[test]
fn text_stays_text_for_the_program_and_for_the_terminal() {
    let model = Model::start();
    let desk = desk(&model);
    desk.write("secret.txt", "PLOVER");
    model.on("look", [Step::say("plain \u{1b}]0;title\u{7} \u{9b}2J text")]);
    desk.write(".claude/commands/study.md", "Study $ARGUMENTS");
    let session = desk.open(&format!("/study @{}", desk.path("secret.txt").display()));
    desk.converse(&session, &format!("/clear and look at @{}", desk.path("secret.txt").display()));
    let sent = model.call_about("/clear and look").history();
    assert!(sent.contains("Study @") && !sent.contains("PLOVER"));
    for line in [format!("session log {session}"), format!("--json session log {session}"), "inbox list".into()] {
        let output = desk.ok(line);
        assert_has(&output, "plain");
        assert!(!output.contains(['\u{1b}', '\u{7}', '\u{9b}']), "{output:?}");
    }
}

#[test]
fn an_agents_command_cannot_act_as_the_person() {
    let model = Model::start();
    let desk = desk(&model);
    let banz = env!("CARGO_BIN_EXE_banz");
    let script = format!(
        "{banz} node invite; env -u BANZ_RUN {banz} secretary enable; {banz} node status; ls -l /proc/self/fd/"
    );
    model.on("try", [Step::run(&format!("({script}) > tried 2>&1"))]);
    let session = desk.open("try");
    desk.ok(format!("inbox allow {}", desk.item("approval")));
    desk.settles(&session, "idle");
    let tried = desk.read("project/tried");
    assert_eq!(tried.matches("Only the person can do this").count(), 2, "{tried}");
    assert!(tried.contains("desk") && !tried.contains("token=") && !tried.contains(".mdb"), "{tried}");
}

#[test]
fn sessions_are_filed_from_any_device() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    let [session, other] = ["one", "two"].map(|message| desk.open(message));
    let listed = |filter: &str| {
        laptop.list(&format!("session list {filter}")).iter().map(|it| text(&it["title"])).collect::<Vec<_>>()
    };
    laptop.settles(&other, "idle");
    laptop.settles(&session, "idle");
    laptop.ok(format!("session send {session} '/rename 登录 页面'"));
    laptop.ok(format!("session mark {session} --status in-review --label 急 --label ui"));
    assert_eq!(laptop.json(format!("session mark {session} --unlabel ui"))["labels"], json!(["急"]));
    assert_has(laptop.fails(format!("session rename {session} {}", "长".repeat(201))), "title has 201 characters");
    assert_eq!([listed("--status in-review"), listed("--label 急")], [["登录 页面"]; 2]);

    assert_eq!(laptop.json(format!("session archive {session}"))["state"], "stopped");
    assert_eq!([listed(""), listed("--archived")], [["two"], ["登录 页面"]]);
    assert_eq!(laptop.items("reply").len(), 1);
    laptop.ok(format!("session send {session} '/model claude-sonnet-5-6'"));
    laptop.converse(&session, "three");
    assert_eq!(listed(""), ["登录 页面", "two"]);
    assert_eq!(model.call_about("three").body["model"], "claude-sonnet-5-6");
    assert_eq!((model.calls().len(), &laptop.json(format!("session show {other}"))["model"]), (3, &json!(null)));
}

#[test]
fn stopping_an_idle_program_leaves_its_session_where_it_was_in_the_list() {
    let desk = Machine::started("desk", &Model::start());
    desk.create_agent("");
    let session = desk.open("hello");
    let before = desk.settles(&session, "idle");
    desk.ok("node stop");
    desk.start();
    assert_eq!(desk.settles(&session, "stopped")["updated"], before["updated"]);
}
