//! Finding programs, and what each can and can't be asked to do.

use serde_json::{Value, json};

use crate::support::{Machine, Model, Program, Step, assert_has, text};

#[test]
fn the_list_gives_the_pinned_versions_and_asks_each_program_once() {
    let desk = Machine::new("desk", &Model::start());
    desk.write_program("claude", r#"echo asked >> "$HOME/asked"; exec claude "$@""#);
    desk.write(
        ".banz/config.toml",
        format!("[programs]\nclaude = {:?}\nacp.gone.command = 'gone'", desk.path("claude")),
    );
    desk.start();
    for _ in 0..2 {
        let listed = desk.list("program list");
        let problem =
            |it: &Value| it["problem"].as_str().map(|problem| problem.split_once("isn't ").unwrap().1[..9].to_owned());
        let summary: Vec<_> = listed.iter().map(|it| json!([it["name"], it["version"], problem(it)])).collect();
        let expected = json!([
            ["claude", "2.1.358", null],
            ["codex", "0.177.4", "logged in"],
            ["dsh", "0.2.1-rc.2", "logged in"],
            ["gone", null, "installed"],
            ["kimi", "2.11.1", "logged in"],
        ]);
        assert_eq!(json!(summary), expected);
        desk.ok("program models claude");
        desk.ok("program skills claude");
        desk.ok("node stop");
        desk.start();
    }
    // Side by side: once for its version, and once for all the rest.
    assert_eq!(desk.read("asked"), "asked\nasked\n");
}

#[test]
fn a_program_that_is_too_old_is_named_as_such_and_a_newer_one_runs() {
    let desk = Machine::new("desk", &Model::start());
    let claiming = |version: &str, otherwise: &str| {
        desk.write_program("claude", &format!(r#"[ "$1" != --version ] || exec echo {version}; {otherwise}"#));
    };
    claiming("2.1.40", "echo 'unknown option' >&2; exit 1");
    desk.write(".banz/config.toml", format!("[programs]\nclaude = {:?}", desk.path("claude")));
    desk.start();
    desk.create_agent("");
    let session = desk.open("hello");
    assert_has(&desk.settles(&session, "failed")["error"], "version 2.1.40, which is older than the 2.1.358");

    claiming("2.10.0", r#"exec claude "$@""#);
    desk.converse(&session, "again");
    assert_eq!(desk.said(&session, "assistant").len(), 2);
}

#[test]
fn what_a_program_lacks_is_refused_with_what_it_has() {
    let model = Model::start();
    let desk = Program::Kimi.machine(&model);
    desk.start();
    desk.run_with_input("profile create work --program claude --base-url http://127.0.0.1:1 --key-stdin", b"key");
    for (flags, cause) in [
        ("--program vim", "claude, codex, dsh, kimi"),
        ("--program codex --mode auto", "plan, ask, bypass"),
        ("--program dsh --mode plan", "ask, accept-edits, bypass"),
        ("--program dsh --effort medium", "off, low, high, max"),
        ("--program kimi --profile work", "takes no profiles"),
        ("--program codex --profile work", "is for claude"),
    ] {
        assert_has(desk.fails(format!("agent create dev --folder . {flags}")), cause);
    }
    assert_has(desk.fails("secretary enable --program kimi"), "Choose one of: claude");

    assert_has(desk.fails("agent create dev --folder . --program kimi --model unheard-of"), "usual, other");
    desk.ok("agent create dev --folder . --program kimi --model other");
    let settings = Program::Kimi.settings_file();
    desk.write(settings, desk.read(settings).replace("other", "another"));
    let session = desk.open("hello");
    assert_has(&desk.settles(&session, "failed")["error"], "another, usual");
    desk.ok("agent set dev --model default");
    desk.ok(format!("session resume {session}"));
    desk.settles(&session, "idle");
    assert_eq!(model.call_about("hello").body["model"], "usual");
}

#[test]
fn any_acp_program_can_be_added_and_an_agent_can_change_its_program() {
    let model = Model::start();
    let desk = Program::Kimi.machine(&model);
    desk.write(".banz/config.toml", "[programs.acp.helper]\ncommand = 'kimi'\nargs = ['acp']");
    desk.start();
    desk.create_agent("--model sonnet");
    let session = desk.open("The word is OSPREY.");
    desk.settles(&session, "idle");
    desk.ok(format!("session stop {session}"));

    desk.ok("agent set dev --program helper");
    model.on("make a file", [Step::run("touch ran")]);
    desk.ok(format!("session send {session} 'make a file'"));
    desk.ok(format!("inbox allow {}", text(&desk.settles(&session, "waiting")["asks"][0])));
    desk.settles(&session, "idle");
    assert!(desk.path("project/ran").exists());
    let sent = model.call_about("make a file").body;
    assert_eq!(sent["model"], "usual");
    assert_has(sent, "OSPREY");
}

#[test]
fn under_a_bare_path_a_program_is_found_as_the_login_shell_finds_it_and_keeps_its_proxy() {
    let model = Model::start();
    let mut desk = Machine::new("desk", &model);
    let tools = concat!(env!("CARGO_MANIFEST_DIR"), "/.tools/bin");
    desk.write("bin/empty", "");
    desk.write(".profile", r#"echo Welcome; PATH="$HOME/bin:/usr/bin:/bin""#);
    // A name of its own, so that nothing that is installed on this machine can stand in for it.
    desk.write(".banz/config.toml", "[programs]\nclaude = 'claude-in-home'");
    desk.env.extend([("PATH", "/nonexistent".into()), ("HTTP_PROXY", "http://127.0.0.1:1".into())]);
    desk.start();
    assert_has(desk.fails("agent create dev --folder . --program claude"), &desk.path("bin").display().to_string());

    desk.write_program(
        "bin/claude-in-home",
        &format!(r#"printenv HTTP_PROXY > proxy; HTTP_PROXY= exec '{tools}/claude' "$@""#),
    );
    desk.create_agent("");
    desk.settles(&desk.open("hello"), "idle");
    assert_eq!(desk.read("project/proxy"), "http://127.0.0.1:1\n");
}

#[test]
fn the_first_agent_gets_a_program_that_is_installed() {
    let desk = Program::Codex.machine(&Model::start());
    desk.write(".banz/config.toml", "[programs]\nclaude = 'not-installed'");
    desk.start();
    desk.ok("session new");
    assert_eq!(desk.json("agent show project")["program"], "codex");
}

#[test]
fn codex_keeps_the_users_own_instructions_beside_the_agents() {
    let model = Model::start();
    let (desk, settings) = (Program::Codex.machine(&model), Program::Codex.settings_file());
    desk.write(settings, format!("developer_instructions = 'Say OSPREY.'\n{}", desk.read(settings)));
    desk.start();
    desk.ok("agent create dev --folder . --program codex --instructions 'Sign as WREN.'");
    desk.open("hello");
    assert_has(model.call_about("hello").body, r"Say OSPREY.\n\nSign as WREN.");
}
