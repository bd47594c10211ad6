//! `session attach` in a real terminal.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::sessions::desk;
use crate::support::{Gate, Machine, Model, Program, Step, assert_has, until};

/// A tmux server of its own, with one window.
struct Window<'a>(&'a Machine);

impl<'a> Window<'a> {
    fn attach(machine: &'a Machine, session: &str) -> Self {
        let attach = format!("'{}' session attach {session}; echo left with $?; read line", env!("CARGO_BIN_EXE_banz"));
        let window = Self(machine);
        window.tmux(&["new-session", "-d", "-x", "120", "-y", "90", &attach]);
        window
    }

    /// A key counts only once the prompt could have been read, so it is pressed until it does.
    #[track_caller]
    fn answer(&self, prompt: &str, key: &str, outcome: &str) {
        self.expect(prompt);
        until(outcome, || {
            self.press(&["BSpace"]);
            std::thread::sleep(Duration::from_millis(300));
            self.press(&[key]);
            let began = Instant::now();
            until("a moment", || (self.screen().contains(outcome) || began.elapsed().as_secs() >= 10).then_some(()));
            self.screen().contains(outcome).then_some(())
        });
    }

    fn clear_line(&self) {
        self.press(&["C-c"]);
        until("an empty line", || self.screen().trim_end().ends_with("in-progress\n>").then_some(()));
    }

    fn screen(&self) -> String {
        self.tmux(&["capture-pane", "-p"])
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.env_clear().envs(self.0.env.iter().cloned()).env("SHELL", "/bin/sh");
        let output =
            tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path("tmux")).args(arguments).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    fn press(&self, keys: &[&str]) {
        self.tmux(&[&["send-keys"], keys].concat());
    }

    #[track_caller]
    fn expect(&self, part: &str) -> String {
        until(part, || Some(self.screen()).filter(|screen| screen.contains(part)))
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        eprintln!("{}", self.screen());
        self.tmux(&["kill-server"]);
    }
}

#[test]
fn typing_streaming_history_pasting_completing_and_interrupting() {
    let model = Model::start();
    let desk = desk(&model);
    let gate = Gate::default();
    model.on("first", [Step::SayAround("Half a ", gate.clone(), "sentence.")]);
    model.on("endless", [Step::SayAround("On and on", Gate::default(), "")]);
    let session = desk.open("hello");
    let window = Window::attach(&desk, &session);
    window.expect("ok\nidle · claude-opus-5-6 · ask · in-progress\n>");

    window.press(&["frst", "Left", "Left", "Left", "i", "Enter"]);
    window.expect("Half a\nworking");
    window.press(&["half typed"]);
    gate.open();
    let screen = window.expect("Half a sentence.\nidle · claude-opus-5-6 · ask · in-progress\n> half typed");
    assert_eq!(screen.matches("> first").count(), 1);

    window.clear_line();
    window.press(&["Up", " but endless", "Enter"]);
    window.expect("On and on");
    window.press(&["C-c"]);
    window.expect("The turn was stopped.\nidle");

    let pasted = format!("one\ntwo {}", "long ".repeat(1000));
    window.tmux(&["set-buffer", &pasted, ";", "paste-buffer", "-p"]);
    window.press(&["Enter"]);
    model.call_about("two long");
    assert_eq!(desk.said(&session, "user"), ["hello", "first", "first but endless", &pasted]);

    window.expect("ok\nidle");
    window.press(&["/ren", "Tab", "Named", "Enter"]);
    until("the title", || (desk.json(format!("session show {session}"))["title"] == "Named").then_some(()));
    desk.ok("node stop");
    window.expect("The node stopped.");
    window.expect("left with 1");
}

#[test]
fn markdown_diffs_and_approvals_by_one_key() {
    let model = Model::start();
    let desk = desk(&model);
    model.on("explain", [Step::say("# Plan\n- **one** `x`\n\n| a | 名字 |\n|-|-|\n| long | 2 |\n```sh\n# kept\n```")]);
    model.on("work", [Program::Claude.write(&desk.path("project/new")), Step::run("touch a"), Step::run("touch b")]);
    let session = desk.open("explain");
    let window = Window::attach(&desk, &session);
    window.expect("Plan\n• one x\n\na     名字\n────  ────\nlong  2\n  # kept\n");

    window.press(&["work", "Enter"]);
    window.expect("+CONTENT");
    assert!(window.tmux(&["capture-pane", "-p", "-e"]).contains("\u{1b}[32m+CONTENT"));
    window.expect("[y] yes");
    window.press(&["you should not"]);
    window.expect("> you should not");
    window.clear_line();
    assert!(!desk.path("project/new").exists());

    window.answer("[y] yes", "y", "Allowed.");
    window.answer("touch a\n[y]", "r", "Type the reason");
    window.press(&["not a", "Enter"]);
    window.answer("touch b\n[y]", "n", "Denied.");
    desk.settles(&session, "idle");
    assert_eq!(["new", "a", "b"].map(|name| desk.path("project").join(name).exists()), [true, false, false]);
    assert!(model.was_sent("not a"));
}

#[test]
fn the_palette_pickers_attachments_and_earlier_messages() {
    let model = Model::start();
    let desk = desk(&model);
    desk.write(".claude/skills/cook/SKILL.md", "---\nname: cook\ndescription: Make dinner\n---\nBoil water.");
    desk.write("my notes.txt", "JOTTED");
    let session = desk.open("from before");
    desk.settles(&session, "idle");
    let window = Window::attach(&desk, &session);
    window.expect("ok\nidle");
    window.press(&["Up"]);
    window.expect("in-progress\n> from before");

    window.clear_line();
    window.press(&["/co"]);
    let screen = window.expect("Make dinner");
    ["banz     /config", "program  /context", "/cook"].iter().for_each(|row| assert_has(&screen, row));
    assert!(!screen.contains("/model"));

    window.press(&["nfig", "Enter"]);
    window.expect("sonnet");
    window.press(&["sonnet", "Enter"]);
    window.answer("xhigh", "2", "accept-edits");
    window.press(&["Enter"]);
    window.expect("It counts now.");
    window.expect("idle · sonnet · low · ask");

    window.press(&["/mo", "Tab"]);
    window.expect("/mode");
    window.clear_line();
    window.press(&["C-r", "before"]);
    window.expect("(before) >");
    window.clear_line();
    window.press(&["/attach ~/my", "Tab"]);
    window.expect("> /attach ~/my notes.txt");
    window.press(&["Enter"]);
    window.expect("in-progress · [my notes.txt]");
    window.press(&["read this", "Enter"]);
    assert_has(model.call_about("read this").history(), "JOTTED");
    window.press(&["/exit", "Enter"]);
    window.expect("left with 0");
}

#[test]
fn questions_come_one_at_a_time_and_long_lines_break_between_words() {
    let model = Model::start();
    let desk = desk(&model);
    let options = |names: [&str; 2]| names.map(|name| json!({"label": name, "description": ""}));
    let questions = json!({"questions": [
        {"question": "Which base?", "header": "Base", "multiSelect": false, "options": options(["Rice", "Noodles"])},
        {"question": "Which extras?", "header": "Extras", "multiSelect": true, "options": options(["Egg", "Tofu"])},
    ]});
    let reply = format!("- {}\n\n| Dish | Note |\n|-|-|\n| Soup | {} |", "sevenup ".repeat(15), "x".repeat(118));
    model.on("cook", [Step::Use("AskUserQuestion".into(), questions), Step::say(&reply)]);
    let window = Window::attach(&desk, &desk.open("cook"));
    window.expect("2. Noodles\nType your answer, or a number.");
    window.press(&["2", "Enter"]);
    window.expect("2. Tofu\nType your answer, or numbers");
    window.press(&["1,2", "Enter"]);
    window.expect("sevenup\n  sevenup\n\nDish: Soup\nNote:");
    assert_has(model.call_about("cook").history(), r#"base?\"=\"Noodles\", \"Which extras?\"=\"Egg, Tofu"#);
}
