//! Agents and profiles.

use crate::support::{Machine, Model, Program, assert_has, pair, text, until};

#[test]
fn a_bad_agent_is_refused_with_the_cause_and_nothing_is_created() {
    let desk = Machine::started("desk", &Model::start());
    let long = "长".repeat(501);
    for (arguments, cause) in [
        ("'two words' --folder .", "can't be a name"),
        (&format!("{} --folder .", &long[..65 * 3]), "name has 65 characters"),
        ("dev --folder nowhere", "no folder"),
        (&format!("dev --folder . --description {long}"), "description has 501 characters"),
        ("dev --folder . --effort heroic", "low, medium, high"),
        ("dev --folder . --profile work", "no profile"),
        ("dev --folder . --mode bypass", "--yes"),
    ] {
        assert_has(desk.fails(format!("agent create {arguments} --program claude")), cause);
    }
    assert!(desk.list("agent list").is_empty());
    desk.create_agent("");
    assert_has(desk.fails("agent create dev --folder . --program claude"), "already has an agent");
}

#[test]
fn a_missing_program_or_folder_is_named_and_opens_no_session() {
    let desk = Machine::new("desk", &Model::start());
    desk.write(".banz/config.toml", format!("[programs]\nclaude = {:?}", desk.path("claude")));
    desk.start();
    assert_has(desk.fails("agent create dev --folder . --program claude"), "isn't installed");
    assert_has(desk.fails("secretary enable"), "isn't installed");
    assert_eq!(desk.json("secretary status")["state"], "off");

    desk.write_program("claude", "exit 1");
    desk.write("work/file", "");
    desk.ok("agent create dev --folder ~/work --program claude");
    std::fs::remove_file(desk.path("claude")).unwrap();
    assert_has(desk.fails("session new dev hello"), "isn't installed");
    std::fs::remove_dir_all(desk.path("work")).unwrap();
    assert_has(desk.fails("session new dev hello"), "no folder");
    assert!(desk.list("session list").is_empty());
}

#[test]
fn an_agents_settings_reach_the_model() {
    let model = Model::start();
    let desk = Machine::started("desk", &model);
    desk.write("官网 代码/CLAUDE.md", "The folder says KESTREL.");
    desk.ok("agent create 前端助手 --folder '~/官网 代码' --program claude --model claude-sonnet-5-6 --effort low --instructions 'Answer in verse.'");
    let open = |message: &str| {
        desk.settles(&text(&desk.json(format!("session new 前端助手 {message}"))["id"]), "idle");
        model.call_about(message).body
    };
    let trusted = open("first");
    assert_eq!([&trusted["model"], &trusted["output_config"]["effort"]], ["claude-sonnet-5-6", "low"]);
    assert_has(&trusted["system"], "Answer in verse.");
    assert_has(&trusted, "KESTREL");

    desk.ok("agent set 前端助手 --trust false");
    assert!(!open("second").to_string().contains("KESTREL"));
}

#[test]
fn the_first_session_makes_an_agent_for_the_current_folder() {
    let desk = Machine::started("desk", &Model::start());
    for _ in 0..2 {
        assert_eq!(desk.json("session new")["agent"], "project");
    }
    assert_eq!(desk.list("agent list").len(), 1);

    desk.ok("agent set project --folder ~/tmp");
    assert_has(desk.fails("session new"), "This device has: project");
}

#[test]
fn an_edit_from_another_device_overwrites_nothing_silently() {
    let (desk, laptop) = pair(&Model::start());
    desk.create_agent("");
    assert_eq!(laptop.json("agent set dev --description first --base-revision 1")["revision"], 2);
    assert_has(laptop.fails("agent set dev --description second --base-revision 1"), "revision 2");
    assert_has(laptop.fails("agent set dev --mode bypass --yes"), "Run this on desk");
    assert_eq!(laptop.json("agent show dev"), desk.json("agent show dev"));
    assert_eq!(desk.json("agent show dev")["description"], "first");
}

#[test]
fn a_profile_wins_over_the_programs_settings_and_its_key_stays_in_one_file() {
    const KEY: &str = "marker-key-4711";
    for (program, path) in [(Program::Claude, ""), (Program::Codex, "/v1")] {
        let (own, profiled) = (Model::start(), Model::start());
        let (desk, laptop) = (program.machine(&own), Machine::started("laptop", &own));
        desk.write(".claude/settings.json", format!(r#"{{"env": {{"ANTHROPIC_BASE_URL": "{}"}}}}"#, own.url));
        desk.start();
        laptop.join(&desk);
        let name = program.name();
        let create = format!("profile create work --program {name} --base-url {}{path} --key-stdin", profiled.url);
        assert_eq!(desk.run_with_input(&create, format!("{KEY}\r\n").as_bytes()).code, Some(0));
        desk.ok(format!("agent create dev --folder . --program {name}"));
        let session = desk.open("The word is OSPREY.");
        desk.settles(&session, "idle");
        desk.ok(format!("session stop {session}"));

        desk.ok("agent set dev --profile work");
        profiled.on("look", [program.run("(env; ps -o args= -p $PPID) > seen.txt")]);
        desk.ok(format!("session send {session} look"));
        desk.ok(format!("inbox allow {}", desk.item("approval")));
        laptop.settles(&session, "idle");
        desk.ok(format!("session stop {session}"));

        let call = profiled.call_about("look");
        assert_eq!((&*call.key, own.calls().len()), (KEY, 1));
        assert_has(call.body, "OSPREY");
        assert!(!desk.said(&session, "notice").concat().contains("transcript is gone"));
        assert!(!desk.ok("--json profile list").contains(KEY));
        assert!(desk.path("project/seen.txt").metadata().unwrap().len() > 0);
        let files = [&desk, &laptop].into_iter().flat_map(|machine| walkdir::WalkDir::new(machine.path(""))).flatten();
        let holds_key = |file: &walkdir::DirEntry| {
            file.file_type().is_file()
                && String::from_utf8_lossy(&std::fs::read(file.path()).unwrap_or_default()).contains(KEY)
        };
        assert_eq!(
            files.filter(holds_key).map(|file| file.into_path()).collect::<Vec<_>>(),
            [desk.path(".banz/profiles.json")]
        );
        assert_has(desk.fails("profile delete work --yes"), "used by dev");
    }
}

#[test]
fn a_deleted_agents_sessions_stop_and_can_still_be_read() {
    let (desk, laptop) = pair(&Model::start());
    desk.create_agent("");
    let session = desk.open("hello");
    laptop.settles(&session, "idle");
    assert_has(laptop.fails("agent delete dev"), "--yes");
    laptop.ok("agent delete dev --yes");
    assert!(laptop.list("agent list").is_empty());
    desk.create_agent("");
    assert_eq!(laptop.settles(&session, "stopped")["agent"], "dev");
    assert_eq!(laptop.said(&session, "assistant"), ["ok"]);
    assert_has(laptop.fails(format!("session send {session} more")), "was deleted");
}

#[test]
fn a_profile_is_copied_and_changed_and_an_agents_model_wins_over_its() {
    let (own, model) = (Model::start(), Model::start());
    let desk = Machine::started("desk", &own);
    desk.run_with_input("profile create old --program claude --base-url http://127.0.0.1:1 --key-stdin", b"first");
    desk.ok("profile copy old new");
    assert_has(desk.fails("profile set new --base-url nowhere"), "isn't a web address");
    let set = format!("profile set new --base-url {} --model claude-sonnet-5-6 --key-stdin", model.url);
    assert_eq!(desk.run_with_input(&set, b"second").code, Some(0));
    assert_eq!(desk.list("profile list")[0]["base_url"], "http://127.0.0.1:1");

    desk.create_agent("--profile new");
    desk.open("one");
    let call = model.call_about("one");
    assert_eq!([call.key, text(&call.body["model"])], ["second", "claude-sonnet-5-6"]);
    desk.ok("agent set dev --model claude-opus-5-6");
    desk.open("two");
    assert_eq!(model.call_about("two").body["model"], "claude-opus-5-6");
}

#[test]
fn leaving_bypass_reaches_the_sessions_that_are_running_in_it() {
    let model = Model::start();
    let mut desk = Machine::new("desk", &model);
    // Or Claude Code refuses bypass to root.
    desk.env.push(("IS_SANDBOX", "1".into()));
    desk.start();
    desk.create_agent("--mode bypass --yes");
    let sessions = ["one", "two"].map(|message| desk.open(message));
    sessions.iter().for_each(|session| assert_eq!(desk.settles(session, "idle")["mode"], "bypass"));
    model.on("serve", [Program::Claude.run_in_background("sleep 600")]);
    desk.ok(format!("session send {} serve", sessions[1]));
    until("its turn", || (desk.said(&sessions[1], "assistant").len() == 2).then_some(()));
    desk.ok(format!("session set {} --mode ask", sessions[0]));
    until("the restart", || (desk.json(format!("session show {}", sessions[1]))["mode"] == "ask").then_some(()));
}

#[test]
fn a_new_session_finds_the_agent_of_its_folder_through_a_link() {
    let desk = Machine::started("desk", &Model::start());
    std::os::unix::fs::symlink(desk.path("project"), desk.path("link")).unwrap();
    desk.ok(format!("agent create linked --program claude --folder {}", desk.path("link").display()));
    assert_eq!(desk.json("session new")["agent"], "linked");
}
