//! A computer of its own: a scratch HOME, a cleared environment, a dummy key and one node.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

use super::{Model, Terminal, text, until};

pub struct Machine {
    pub name: &'static str,
    root: TempDir,
    pub env: Vec<(&'static str, String)>,
    /// A command that every other is run through, such as one that enters a namespace.
    pub wrapper: Vec<String>,
}

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// So that a banz that was installed can be tested, and what programs print can be recorded.
fn chosen(variable: &str, usual: &str) -> String {
    std::env::var(variable).unwrap_or(usual.into())
}

impl Machine {
    pub fn new(name: &'static str, model: &Model) -> Self {
        let tools = chosen("TEST_PROGRAMS", concat!(env!("CARGO_MANIFEST_DIR"), "/.tools/bin"));
        let tools = Path::new(&tools);
        assert!(tools.join("claude").exists(), "Claude Code isn't installed in .tools; run scripts/setup");
        let root = tempfile::Builder::new().prefix("banz-").tempdir_in("/tmp").unwrap();
        for folder in ["project", "tmp", ".banz"] {
            std::fs::create_dir(root.path().join(folder)).unwrap();
        }
        let env = vec![
            ("HOME", root.path().display().to_string()),
            ("TMPDIR", root.path().join("tmp").display().to_string()),
            ("PATH", format!("{}:/usr/bin:/bin:/usr/sbin:/sbin", tools.display())),
            // So that no test keeps the computer that it runs on awake.
            ("DBUS_SYSTEM_BUS_ADDRESS", format!("unix:path={}", root.path().join("no-bus").display())),
            ("ANTHROPIC_BASE_URL", model.url.clone()),
            ("ANTHROPIC_API_KEY", format!("dummy-{name}")),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".into()),
            ("CLAUDE_CODE_NO_MODEL_FALLBACK", "1".into()),
        ];
        Self { name, root, env, wrapper: Vec::new() }
    }

    pub fn started(name: &'static str, model: &Model) -> Self {
        let machine = Self::new(name, model);
        machine.start();
        machine
    }

    /// Under its HOME.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// In the folder `project`.
    pub fn git(&self, line: &str) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=a", "-c", "user.email=a@example.com"]).args(line.split(' '));
        let outcome = git.current_dir(self.path("project")).env_clear().envs(self.env.clone()).output().unwrap();
        assert!(outcome.status.success(), "git {line}");
        String::from_utf8(outcome.stdout).unwrap()
    }

    /// For what it starts from now on. `by` is such as `+1d`.
    pub fn shift_clock(&mut self, by: &str) {
        self.fake_clock(("FAKETIME", by.into()));
    }

    /// `shift` is one of libfaketime's variables.
    pub fn fake_clock(&mut self, shift: (&'static str, String)) {
        let library = Command::new("faketime").args(["-m", "now", "printenv", "LD_PRELOAD"]).output().unwrap();
        let library = String::from_utf8(library.stdout).unwrap().trim().into();
        self.env.extend([("LD_PRELOAD", library), shift, ("FAKETIME_DONT_FAKE_MONOTONIC", "1".into())]);
    }

    /// Written by a child process: a file that this one holds open for writing can't be run.
    pub fn write_program(&self, name: &str, script: &str) {
        self.write("tmp/script", format!("#!/bin/sh\n{script}\n"));
        assert!(Command::new("cp").args([self.path("tmp/script"), self.path(name)]).status().unwrap().success());
        std::fs::set_permissions(self.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// `line` is split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut words = self.wrapper.iter().cloned().chain([chosen("TEST_BANZ", env!("CARGO_BIN_EXE_banz"))]);
        let mut command = Command::new(words.next().unwrap());
        command.args(words).args(shlex::split(line).unwrap());
        command.env_clear().envs(self.env.iter().cloned()).current_dir(self.path("project"));
        command
    }

    pub fn run_with_input(&self, line: &str, input: &[u8]) -> Outcome {
        let mut child =
            self.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn ok(&self, line: impl AsRef<str>) -> String {
        let outcome = self.run_with_input(line.as_ref(), b"");
        assert_eq!(outcome.code, Some(0), "banz {}\n{}", line.as_ref(), outcome.stderr);
        outcome.stdout
    }

    /// The error, which has to come with a next step and nothing on standard output.
    #[track_caller]
    pub fn fails(&self, line: impl AsRef<str>) -> String {
        let Outcome { code, stdout, stderr } = self.run_with_input(line.as_ref(), b"");
        assert_eq!((code, &*stdout), (Some(1), ""), "banz {}\n{stderr}", line.as_ref());
        assert!(stderr.contains("\nHint: ") || stderr.contains("\n提示："), "{stderr}");
        stderr
    }

    #[track_caller]
    pub fn json(&self, line: impl AsRef<str>) -> Value {
        self.ok(format!("--json {}", line.as_ref())).parse().unwrap()
    }

    #[track_caller]
    pub fn list(&self, line: &str) -> Vec<Value> {
        serde_json::from_value(self.json(line)).unwrap()
    }

    pub fn terminal(&self, line: impl AsRef<str>) -> Terminal {
        Terminal::open(self.command(line.as_ref()))
    }

    pub fn start_line(&self) -> String {
        format!("node start --name {} --listen 127.0.0.1:0 --no-mdns", self.name)
    }

    pub fn start(&self) {
        self.ok(self.start_line());
    }

    /// With this script as its `claude`.
    pub fn start_with_program(&self, settings: &str, script: &str) {
        self.write_program("claude", script);
        self.write(".banz/config.toml", format!("{settings}\n[programs]\nclaude = {:?}", self.path("claude")));
        self.start();
    }

    /// Starts the node alone through `wrapper`.
    pub fn start_through(&self, wrapper: &[&str]) {
        let (node, mut command) = (self.command(&self.start_line()), Command::new("env"));
        command.args(wrapper).arg(node.get_program()).args(node.get_args()).env_clear().envs(self.env.iter().cloned());
        assert!(command.output().unwrap().status.success());
    }

    pub fn signal(&self, node: &Value, signal: Signal) {
        kill_process(Pid::from_raw(node["pid"].as_i64().unwrap() as i32).unwrap(), signal).unwrap();
    }

    pub fn kill(&self) {
        self.kill_node(&self.json("node status"));
    }

    /// Kills what its node has started, and all that those have.
    pub fn kill_programs(&self) {
        let mut system = sysinfo::System::new().unwrap();
        let what = sysinfo::ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(sysinfo::ProcessesToUpdate::All, true, what);
        let node = sysinfo::Pid::from_u32(self.json("node status")["pid"].as_u64().unwrap() as u32);
        for process in system.processes().values() {
            if std::iter::successors(process.parent(), |&pid| system.process(pid)?.parent()).any(|pid| pid == node) {
                process.kill_with(sysinfo::Signal::Kill);
            }
        }
    }

    pub fn kill_node(&self, node: &Value) {
        self.signal(node, Signal::KILL);
        let lock = std::fs::File::open(self.path(".banz/node.lock")).unwrap();
        until("the node to die", || lock.try_lock().ok());
        // A process that another test is just starting shares this descriptor for a moment.
        lock.unlock().unwrap();
    }

    /// Holds its store's write lock meanwhile, so that the node commits nothing, as on a disk that hangs.
    pub fn with_store_stalled(&self, meanwhile: impl FnOnce()) {
        // SAFETY: LMDB's own locks cover a second process, and this one neither reads nor writes.
        #[expect(unsafe_code)]
        let store = unsafe { heed::EnvOpenOptions::new().open(self.path(".banz/store")) }.unwrap();
        let _lock = store.write_txn().unwrap();
        meanwhile();
    }

    pub fn join_line(&self, inviter: &Self, code: &str) -> String {
        format!("node join {code} --addr {}", text(&inviter.json("node status")["listen"]))
    }

    pub fn invite(&self) -> String {
        text(&self.json("node invite")["code"])
    }

    pub fn join(&self, inviter: &Self) {
        self.ok(self.join_line(inviter, &inviter.invite()));
    }

    /// Makes the two contacts, under their devices' names.
    pub fn meet(&self, inviter: &Self) {
        let code = text(&inviter.json("contact invite")["code"]);
        self.ok(self.join_line(inviter, &code).replace("node join", "contact add"));
    }

    #[track_caller]
    pub fn until_online(&self, other: &Self, online: bool) {
        let listed = |device: &Value| device["name"] == other.name && device["online"] == online;
        until("the device's state", || self.list("node list").iter().any(listed).then_some(()));
    }

    /// Creates the agent `dev`, in the folder `project`.
    pub fn create_agent(&self, flags: &str) {
        self.ok(format!("agent create dev --folder . --program claude {flags}"));
    }

    #[track_caller]
    pub fn open(&self, message: &str) -> String {
        text(&self.json(format!("session new dev {}", shlex::try_quote(message).unwrap()))["id"])
    }

    /// Waits for the session, and checks the state that it comes to.
    #[track_caller]
    pub fn settles(&self, session: &str, state: &str) -> Value {
        let shown = self.json(format!("session wait {session} --timeout {}", super::PATIENCE.as_secs()));
        assert_eq!(shown["state"], state, "{}", self.ok(format!("session log {session}")));
        shown
    }

    #[track_caller]
    pub fn until_state(&self, session: &str, state: &str) {
        until(state, || (self.json(format!("session show {session}"))["state"] == state).then_some(()));
    }

    /// Sends a message, and waits for its turn to end well.
    #[track_caller]
    pub fn converse(&self, session: &str, message: &str) {
        self.ok(format!("session send {session} {}", shlex::try_quote(message).unwrap()));
        self.settles(session, "idle");
    }

    pub fn log(&self, session: &str) -> Vec<Value> {
        self.ok(format!("--json session log {session}")).lines().map(|line| line.parse().unwrap()).collect()
    }

    /// The texts of the lines of one kind.
    pub fn said(&self, session: &str, kind: &str) -> Vec<String> {
        self.log(session).iter().filter(|line| line["kind"] == kind).map(|line| text(&line["text"])).collect()
    }

    pub fn items(&self, kind: &str) -> Vec<Value> {
        self.list("inbox list").into_iter().filter(|item| item["kind"] == kind).collect()
    }

    /// Waits for an open item of this kind, and gives its id.
    #[track_caller]
    pub fn item(&self, kind: &str) -> String {
        until(kind, || Some(text(&self.items(kind).pop()?["id"])))
    }

    #[track_caller]
    pub fn until_no_item(&self, kind: &str) {
        until("the item to close", || self.items(kind).is_empty().then_some(()));
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.run_with_input("node stop", b"");
        if std::thread::panicking() {
            eprintln!("--- {}'s node.log\n{}", self.name, self.read(".banz/node.log"));
        }
    }
}
