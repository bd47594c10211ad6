//! `session attach` in a real terminal.

use std::process::Command;

use crate::sessions::desk;
use crate::support::{Gate, Machine, Model, Step, until};

/// A tmux server of its own, with one window.
struct Window<'a>(&'a Machine);

impl Window<'_> {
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
        until(part, || Some(self.tmux(&["capture-pane", "-p"])).filter(|screen| screen.contains(part)))
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        eprintln!("{}", self.tmux(&["capture-pane", "-p"]));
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
    let window = Window(&desk);
    let attach = format!("'{}' session attach {session}; echo left with $?; read line", env!("CARGO_BIN_EXE_banz"));
    window.tmux(&["new-session", "-d", "-x", "100", "-y", "60", &attach]);
    window.expect("ok\nidle · ask\n>");

    window.press(&["frst", "Left", "Left", "Left", "i", "Enter"]);
    window.expect("Half a\nworking");
    window.press(&["half typed"]);
    gate.open();
    let screen = window.expect("Half a sentence.\nidle · ask\n> half typed");
    assert_eq!(screen.matches("> first").count(), 1);

    window.press(&["C-c"]);
    window.expect("idle · ask\n>\n");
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
