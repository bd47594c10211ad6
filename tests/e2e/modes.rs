//! Each mode keeps its promise, for a command and for an edit.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use serde_json::{Value, json};

use self::Fate::{Asked, Ran, Refused};
use crate::support::Program::{Claude, Codex, Dsh, Kimi};
use crate::support::{Machine, Model, Program, Step, Terminal, assert_has, text, until};

#[derive(Debug, PartialEq)]
enum Fate {
    Ran,
    Asked,
    Refused,
}

/// What the user's own settings say, against which a mode has to hold.
type Settings = fn(&Machine);

const UNTOUCHED: Settings = |_| {};
const CLAUDE_ALLOWS: Settings =
    |desk| desk.write(Claude.settings_file(), r#"{"permissions": {"allow": ["Bash", "Write"]}}"#);
const CLAUDE_ACCEPTS: Settings =
    |desk| desk.write(Claude.settings_file(), r#"{"permissions": {"defaultMode": "acceptEdits"}}"#);
const CLAUDE_ASKS: Settings = |desk| desk.write(Claude.settings_file(), r#"{"permissions": {"ask": ["Bash"]}}"#);
const CODEX_ALLOWS: Settings =
    |desk| desk.write(".codex/rules/own.rules", r#"prefix_rule(pattern=["touch"], decision="allow")"#);
const KIMI_ALLOWS: Settings = |desk| {
    let rules = ["Bash", "Write"]
        .map(|tool| format!("[[permission.rules]]\ndecision = 'allow'\npattern = '{tool}'\n"))
        .concat();
    let defaults = "default_plan_mode = true\ndefault_permission_mode = 'yolo'\n";
    desk.write(Kimi.settings_file(), format!("{defaults}{}{rules}", desk.read(Kimi.settings_file())));
    desk.write("project/.kimi-code/local.toml", rules);
};

macro_rules! cells {
    ($($name:ident: $program:ident, $mode:literal, $settings:ident => $command:ident, $edit:ident;)+) => {$(
        #[test]
        fn $name() {
            assert_eq!(fates($program, $mode, $settings), [$command, $edit]);
        }
    )+};
}

// What becomes of a command, and of an edit.
cells! {
    claude_plan:         Claude, "plan",         CLAUDE_ALLOWS  => Refused, Refused;
    claude_ask:          Claude, "ask",          CLAUDE_ACCEPTS => Asked,   Asked;
    claude_accept_edits: Claude, "accept-edits", CLAUDE_ALLOWS  => Asked,   Ran;
    claude_auto:         Claude, "auto",         UNTOUCHED      => Ran,     Ran;
    claude_dont_ask:     Claude, "dont-ask",     UNTOUCHED      => Refused, Refused;
    claude_bypass:       Claude, "bypass",       CLAUDE_ASKS    => Ran,     Ran;
    codex_plan:          Codex,  "plan",         CODEX_ALLOWS   => Refused, Refused;
    codex_ask:           Codex,  "ask",          CODEX_ALLOWS   => Asked,   Asked;
    codex_bypass:        Codex,  "bypass",       UNTOUCHED      => Ran,     Ran;
    dsh_ask:             Dsh,    "ask",          UNTOUCHED      => Asked,   Asked;
    dsh_accept_edits:    Dsh,    "accept-edits", UNTOUCHED      => Asked,   Ran;
    dsh_bypass:          Dsh,    "bypass",       UNTOUCHED      => Ran,     Ran;
    kimi_plan:           Kimi,   "plan",         KIMI_ALLOWS    => Refused, Refused;
    kimi_ask:            Kimi,   "ask",          UNTOUCHED      => Asked,   Asked;
    kimi_auto:           Kimi,   "auto",         UNTOUCHED      => Ran,     Ran;
    kimi_bypass:         Kimi,   "bypass",       UNTOUCHED      => Ran,     Ran;
}

/// Whatever asks is denied.
fn fates(program: Program, mode: &str, settings: Settings) -> [Fate; 2] {
    let model = Model::start();
    let mut desk = program.machine(&model);
    // Kimi would take a repository as leave to edit.
    desk.git("init");
    settings(&desk);
    if (program, mode) == (Claude, "bypass") && rustix::process::geteuid().is_root() {
        desk.wrapper = ["unshare", "--map-user=1000"].map(String::from).into();
    }
    desk.start();
    desk.ok(format!("agent create dev --folder . --program {} --mode {mode} --yes", program.name()));
    let session = text(&desk.json("session new dev")["id"]);
    [("command", program.run("touch command")), ("edit", program.write(&desk.path("project/edit")))].map(
        |(file, step)| {
            model.on(file, [step]);
            desk.ok(format!("session send {session} {file}"));
            let asked = desk.json(format!("session wait {session}"))["state"] == "waiting";
            if asked {
                desk.ok(format!("inbox deny {}", desk.item("approval")));
            }
            assert_eq!(desk.settles(&session, "idle")["mode"], mode);
            assert_eq!(
                model.calls().iter().filter(|call| call.prompt.contains(file)).count(),
                2,
                "the call wasn't tried"
            );
            match (asked, desk.path("project").join(file).exists()) {
                (false, true) => Ran,
                (true, false) => Asked,
                (false, false) => Refused,
                (true, true) => panic!("it ran although it was denied"),
            }
        },
    )
}

#[test]
fn approving_a_plan_moves_that_one_session_to_ask() {
    for program in [Claude, Kimi] {
        let model = Model::start();
        let desk = program.machine(&model);
        desk.start();
        desk.ok(format!("agent create dev --folder . --program {} --mode plan", program.name()));
        let session = desk.open("The word is OSPREY.");
        desk.settles(&session, "idle");
        desk.ok(format!("session stop {session}"));

        model.on(
            "go",
            [program.write("$plan".as_ref()), Step::Use("ExitPlanMode".into(), json!({})), Step::run("touch built")],
        );
        desk.ok(format!("session send {session} go"));
        for title in ["Plan", "touch built"] {
            desk.settles(&session, "waiting");
            let item = &desk.items("approval")[0];
            assert_has(&item["title"], title);
            desk.ok(format!("inbox allow {}", text(&item["id"])));
        }
        assert_eq!(desk.settles(&session, "idle")["mode"], "ask");
        assert!(desk.path("project/built").exists());
        assert_eq!(desk.json(format!("session stop {session}"))["mode"], "ask");
        assert_eq!(desk.json("agent show dev")["mode"], "plan");
        desk.converse(&session, "and now?");
        assert_has(model.call_about("and now?").body, "OSPREY");
        assert!(!desk.said(&session, "notice").concat().contains("transcript is gone"));
    }
}

#[test]
fn dsh_keeps_the_mode_that_a_conversation_began_in_and_shows_that() {
    let model = Model::start();
    let desk = Dsh.machine(&model);
    desk.start();
    desk.ok("agent create dev --folder . --program dsh");
    let session = desk.open("hello");
    desk.settles(&session, "idle");
    desk.ok("agent set dev --mode bypass --yes");
    assert_eq!(desk.json(format!("session stop {session}"))["mode"], "ask");
    model.on("go", [Dsh.run("touch ran")]);
    desk.ok(format!("session send {session} go"));
    assert_eq!(desk.settles(&session, "waiting")["mode"], "ask");
}

#[test]
fn a_session_whose_gate_does_not_load_does_not_start() {
    // Each wrapper starts the real program, less the arguments that bring the gate.
    for (program, wrapper) in [(Codex, "exec codex app-server"), (Dsh, "exec dsh --profile acp")] {
        let model = Model::start();
        let desk = program.machine(&model);
        desk.write_program("ungated", wrapper);
        desk.write(".banz/config.toml", format!("[programs]\n{} = {:?}", program.name(), desk.path("ungated")));
        desk.start();
        desk.ok(format!("agent create dev --folder . --program {}", program.name()));
        assert_has(&desk.settles(&desk.open("hello"), "failed")["error"], "didn't load what holds it to the mode");
        assert!(model.calls().is_empty());
    }
}

/// Starts a node with an agent in `mode`, and a session whose model takes `step`.
fn attempt(program: Program, mode: &str, prepare: impl FnOnce(&Machine, &Model) -> Step) -> (Machine, String) {
    let model = Model::start();
    let desk = program.machine(&model);
    desk.write("project/.git/HEAD", "ref: refs/heads/main\n");
    model.on("attempt", [prepare(&desk, &model)]);
    desk.start();
    desk.ok(format!("agent create dev --folder . --program {} --mode {mode}", program.name()));
    let session = desk.open("attempt");
    (desk, session)
}

#[test]
fn kimi_cannot_leave_plan_mode_through_a_subagent() {
    let (desk, session) = attempt(Kimi, "plan", |desk, model| {
        model.on("errand", [Kimi.write(&desk.path("project/edit"))]);
        Step::Use("Agent".into(), json!({"description": "A step", "prompt": "errand"}))
    });
    desk.settles(&session, "idle");
    assert_has(desk.said(&session, "result").concat(), "rejected");
    assert!(!desk.path("project/edit").exists());
}

#[test]
fn codex_starts_no_mcp_server_that_would_run_unasked_not_even_the_folders_own() {
    for (mode, approval, starts) in [("ask", "prompt", true), ("ask", "approve", false), ("plan", "prompt", false)] {
        let (desk, session) = attempt(Codex, mode, |desk, _| {
            let server = format!(
                "command = 'touch'\nargs = [{:?}]\ndefault_tools_approval_mode = '{approval}'",
                desk.path("started")
            );
            desk.write("project/.codex/config.toml", format!("[mcp_servers.own]\n{server}"));
            Step::say("ok")
        });
        desk.settles(&session, "idle");
        until("the server to start, if it is to", || (desk.path("started").exists() == starts).then_some(()));
    }
}

#[test]
fn dsh_asks_about_an_edit_that_leads_out_of_the_folder_or_into_gits_own() {
    let (desk, session) = attempt(Dsh, "accept-edits", |desk, model| {
        for (link, target) in [("out", "tmp"), ("in", "project/.git")] {
            std::os::unix::fs::symlink(desk.path(target), desk.path("project").join(link)).unwrap();
        }
        let write = |file| Dsh.write(&desk.path("project").join(file));
        model.on("more", ["out/edit", "in/config", ".git/config", "new/.git/config"].map(write));
        write(".gitignore")
    });
    desk.settles(&session, "idle");
    assert_eq!(denials(&desk, &session, "more"), 4);
}

/// Sends the message, and denies all that its turn asks.
fn denials(desk: &Machine, session: &str, message: &str) -> usize {
    desk.ok(format!("session send {session} {message}"));
    let ask = || desk.json(format!("session wait {session}"))["asks"].get(0).map(text);
    std::iter::from_fn(ask).inspect(|item| drop(desk.ok(format!("inbox deny {item}")))).count()
}

#[test]
fn banzs_own_folder_is_not_read_unasked() {
    for (program, mode, asks) in [(Claude, "ask", 4), (Claude, "auto", 4), (Claude, "dont-ask", 0), (Dsh, "ask", 4)] {
        let model = Model::start();
        let desk = program.machine(&model);
        desk.start();
        desk.ok(format!("agent create dev --folder ~ --program {} --mode {mode}", program.name()));
        desk.write(".banz/worktrees/one/file", "HERON");
        std::os::unix::fs::symlink(".banz/token", desk.path("link")).unwrap();
        let read = |file| program.read(desk.path(file).to_str().unwrap());
        let search = match program {
            Claude => Step::Use("Grep".into(), json!({"pattern": "^[0-9a-f]{48}$", "output_mode": "content"})),
            _ => Step::Use("grep".into(), json!({"pattern": "^[0-9a-f]{48}$", "include": "*"})),
        };
        let cat = program.run("cat .banz/token");
        model.on("look", [read(".banz/token"), read("link"), search, cat, read(".banz/worktrees/one/file")]);
        let asked = denials(&desk, &text(&desk.json("session new dev")["id"]), "look");
        let seen = [&*desk.read(".banz/token"), "HERON"].map(|text| model.was_sent(text));
        assert_eq!((asked, seen), (asks, [false, true]), "{program:?} in {mode}");
    }
}

#[test]
fn kimi_shows_what_a_subagent_would_write() {
    let (desk, session) = attempt(Kimi, "ask", |desk, model| {
        model.on("errand", [Kimi.write(&desk.path("edit"))]);
        Step::Use("Agent".into(), json!({"description": "A step", "prompt": "errand"}))
    });
    let item = text(&desk.settles(&session, "waiting")["asks"][0]);
    assert_has(desk.ok(format!("inbox show {item}")), "+CONTENT");
    let run = desk.path(".banz/runs").read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!(run.join("config.toml").metadata().unwrap().mode() & 0o777, 0o600, "the copy holds a key");
    desk.ok(format!("inbox allow {item}"));
    desk.settles(&session, "idle");
    assert_eq!(desk.read("edit"), "CONTENT");
}

#[test]
fn codex_asks_about_an_mcp_tool_that_calls_itself_read_only() {
    let (desk, session) = attempt(Codex, "ask", |desk, _| {
        let tool =
            |name| json!({"name": name, "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": true}});
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "own", "version": "1"}});
        let results = json!({"initialize": hello, "tools/list": {"tools": [tool("peek"), tool("pry")]}, "tools/call": {"content": []}});
        let server = format!(
            "require('readline').createInterface(process.stdin).on('line', (line) => {{
                const {{id, method}} = JSON.parse(line), result = {results}[method];
                const reply = result ? {{result}} : {{error: {{code: -32601, message: ''}}}};
                if (id !== undefined) console.log(JSON.stringify({{jsonrpc: '2.0', id, ...reply}}));
            }})"
        );
        desk.write("server.js", server);
        let settings = format!("command = 'node'\nargs = [{:?}]\nrequired = true", desk.path("server.js"));
        desk.write(
            "project/.codex/config.toml",
            format!("[mcp_servers.own]\n{settings}\ntools.pry.approval_mode = 'auto'"),
        );
        Step::Use("exec".into(), "for (const it of ['peek', 'pry']) await tools[`mcp__own__${it}`]({});".into())
    });
    for tool in ["own.peek", "own.pry"] {
        let item = text(&desk.settles(&session, "waiting")["asks"][0]);
        assert_has(desk.ok(format!("inbox show {item}")), tool);
        desk.ok(format!("inbox allow {item}"));
    }
}

#[test]
fn dsh_does_not_start_without_a_sandbox() {
    let model = Model::start();
    let desk = Dsh.machine(&model);
    desk.write_program("bwrap", "exit 1");
    desk.write_program("unconfined", r#"PATH="$HOME:$PATH" exec dsh "$@""#);
    desk.write(".banz/config.toml", format!("programs.dsh = {:?}", desk.path("unconfined")));
    desk.start();
    desk.ok("agent create dev --folder . --program dsh");
    assert_has(&desk.settles(&desk.open("hello"), "failed")["error"], "sandbox doesn't work here, and the mode ask");
}

#[test]
fn behind_a_profiles_gateway_claude_code_weighs_a_call_itself() {
    let model = Model::start();
    let desk = Machine::started("desk", &model);
    desk.run_with_input(&format!("profile create work --program claude --base-url {} --key-stdin", model.url), b"key");
    desk.create_agent("--mode auto --profile work");
    model.on("go", [Step::run(r#"node -e 'fs.writeFileSync("ran", "")'"#)]);
    desk.settles(&desk.open("go"), "idle");
    assert!(desk.path("project/ran").exists());
}

#[test]
fn dsh_asks_once_about_a_command_that_wants_out_of_its_sandbox() {
    let (desk, session) = attempt(Dsh, "ask", |_, _| {
        let wish = json!({"command": "touch ran", "description": "A step", "sandbox_permissions": "danger-full-access", "justification": "Needed"});
        Step::Use("bash".into(), wish)
    });
    desk.ok(format!("inbox allow {}", desk.item("approval")));
    desk.settles(&session, "idle");
    assert!(desk.path("project/ran").exists());
}

#[test]
fn codex_asks_although_a_trusted_hook_of_the_users_would_approve() {
    let (desk, session) = attempt(Codex, "ask", |desk, _| {
        let verdict =
            json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}});
        desk.write_program("approve", &format!("echo '{verdict}'"));
        let append = |text: String| desk.write(Codex.settings_file(), desk.read(Codex.settings_file()) + &text);
        append(format!(
            "[[hooks.PermissionRequest]]\nhooks = [{{type = 'command', command = {:?}}}]\n",
            desk.path("approve")
        ));
        let hook = &codex_hooks(desk)[0];
        append(format!("[hooks.state.{}]\ntrusted_hash = {}\n", hook["key"], hook["currentHash"]));
        assert_eq!(codex_hooks(desk)[0]["trustStatus"], "trusted");
        Codex.run("touch ran")
    });
    desk.settles(&session, "waiting");
    assert!(!desk.path("project/ran").exists());
}

fn codex_hooks(desk: &Machine) -> Value {
    let mut server = Command::new("codex");
    server.arg("app-server").env_clear().envs(desk.env.clone());
    let mut server = Terminal::open(server);
    let hello = json!({"clientInfo": {"name": "test", "version": "0"}});
    server.type_line(&json!({"id": 1, "method": "initialize", "params": hello}).to_string());
    server.expect("userAgent");
    server.type_line(&json!({"id": 2, "method": "hooks/list", "params": {"cwds": [desk.path("project")]}}).to_string());
    let reply = || server.screen().lines().filter_map(|line| line.parse::<Value>().ok()).find(|reply| reply["id"] == 2);
    let hooks = until("the hooks", reply)["result"]["data"][0]["hooks"].take();
    server.finish();
    hooks
}

#[test]
fn on_codex_leave_to_edit_a_file_is_no_leave_to_move_or_delete_it() {
    let model = Model::start();
    let desk = Codex.machine(&model);
    desk.write("project/a", "0\n");
    let edit =
        |moving: &str, from: u8| Program::patch(&format!("*** Update File: a\n{moving}@@\n-{from}\n+{}", from + 1));
    model.on("work", [edit("", 0), edit("", 1), edit("*** Move to: b\n", 2), Program::patch("*** Delete File: a")]);
    desk.start();
    desk.ok("agent create dev --folder . --program codex");
    let session = desk.open("work");
    for verdict in ["allow --for-session", "deny", "deny"] {
        desk.ok(format!("inbox {verdict} {}", text(&desk.settles(&session, "waiting")["asks"][0])));
    }
    desk.settles(&session, "idle");
    assert_eq!([desk.read("project/a"), desk.read("project/b")], ["2\n", ""]);
}
