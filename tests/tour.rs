//! banz's story on two local nodes, told step by step. It checks each step as it goes.

#[allow(dead_code, unused_imports, reason = "the tour needs only a part of it")]
mod support;

use std::io::IsTerminal;
use std::time::Duration;

use serde_json::json;
use support::{Gate, Machine, Model, Step, assert_has, text, until};

const AWAY: Duration = Duration::from_secs(4);

struct Tour {
    model: Model,
    desk: Machine,
    laptop: Machine,
}

fn main() {
    println!("A tour of banz. The nodes, QUIC and Claude Code are real. The model is NOT: it is a script");
    println!("on this machine, so no account is needed. `desk` and `laptop` are two temporary folders.");
    let model = Model::start();
    let tour = Tour { desk: Machine::new("desk", &model), laptop: Machine::new("laptop", &model), model };
    tour.pairing();
    let session = tour.streaming();
    tour.approving(&session);
    tour.delegating(&session);
    tour.migrating();
    tour.crashing(&session);
    tour.meeting();
    tour.looking();
    println!("\nThat is the tour. To use your own Claude Code, start with `cargo run --release`.");
}

fn chapter(title: &str) {
    println!("\n== {title}");
}

fn aside(text: &str) {
    println!("\n   ({text})");
}

fn print_command(machine: &Machine, line: &str, output: &str) {
    println!("\n{}$ banz {line}", machine.name);
    output.lines().for_each(|line| println!("    {line}"));
}

#[track_caller]
fn show(machine: &Machine, line: impl AsRef<str>) -> String {
    let output = machine.ok(&line);
    print_command(machine, line.as_ref(), &output);
    output
}

fn start(machine: &Machine) {
    let output = machine.ok(machine.start_line());
    print_command(machine, &machine.start_line(), output.lines().next().unwrap());
}

impl Tour {
    fn pairing(&self) {
        let Self { desk, laptop, .. } = self;
        chapter("1. Two machines pair, with a one-time code");
        start(desk);
        start(laptop);
        let invitation = show(desk, "node invite");
        show(laptop, invitation.split_once("banz ").unwrap().1.trim());
        desk.until_online(laptop, true);
        laptop.until_online(desk, true);
        show(desk, "node list");
        show(laptop, "node list");
    }

    fn streaming(&self) -> String {
        let Self { model, desk, laptop } = self;
        chapter("2. An agent on the desk streams to the laptop");
        show(desk, "agent create dev --folder . --program claude");
        show(desk, "session new dev");
        let session = text(&desk.list("session list")[0]["id"])[..8].to_owned();
        let gate = Gate::default();
        model.on("codename", [Step::SayAround("Noted: the release is ", gate.clone(), "called HERON.")]);
        let follow = laptop.terminal(format!("session log {session} --follow"));
        let mut attach = laptop.terminal(format!("session attach {session}"));
        attach.type_line("Hello");
        for terminal in [&follow, &attach] {
            terminal.expect("ok\n");
        }
        attach.type_line("The codename is HERON.");
        for terminal in [&follow, &attach] {
            terminal.expect("Noted: the release is ");
        }
        print_command(laptop, &format!("session log {session} --follow"), &follow.screen());
        aside("the model is paused in mid-sentence, and the laptop already shows the first half");
        gate.open();
        attach.expect("Noted: the release is called HERON.\n");
        print_command(laptop, &format!("session attach {session}"), &attach.screen());
        session
    }

    /// Has the agent ask to run a command that adds a line to `steps.txt`.
    fn ask_to(&self, session: &str, task: &str) {
        self.model.on(&format!("Now {task}."), [Step::run(&format!("echo {task} >> steps.txt")), Step::say("Done.")]);
        show(&self.laptop, format!("session send {session} 'Now {task}.'"));
    }

    fn expect_steps(&self, session: &str, steps: &str) {
        until("the command to run", || self.desk.read("project/steps.txt").contains(steps).then_some(()));
        self.desk.settles(session, "idle");
        assert_eq!(self.desk.read("project/steps.txt"), steps);
        aside(&format!("steps.txt on the desk now holds {steps:?}"));
    }

    fn approving(&self, session: &str) {
        let laptop = &self.laptop;
        chapter("3. The agent wants to run a command, and is allowed from the laptop");
        self.ask_to(session, "build");
        let item = &laptop.item("approval")[..8];
        show(laptop, "inbox list");
        show(laptop, format!("inbox allow {item}"));
        self.expect_steps(session, "build\n");
        let second = format!("inbox allow {item}");
        print_command(&self.desk, &second, &self.desk.fails(&second));
    }

    fn delegating(&self, session: &str) {
        let Self { model, desk, laptop } = self;
        chapter("4. The secretary answers, within the level that you set");
        let allow = Step::banz("session_answer", json!({"item": "$item", "allow": true}));
        model.on(r#""kind":"approval""#, [allow, Step::say("That command is harmless.")]);
        let hand_back = Step::banz("item_return", json!({"item": "$item", "note": "The package is ready."}));
        model.on(r#""kind":"reply""#, [hand_back]);

        show(desk, "secretary enable --level act-for-me");
        show(laptop, "secretary say 'I am in a meeting in room 42.'");
        self.ask_to(session, "lint");
        show(laptop, format!("secretary hand {}", &laptop.item("approval")[..8]));
        self.expect_steps(session, "build\nlint\n");

        show(laptop, "secretary set --level ask-first");
        self.ask_to(session, "test");
        show(laptop, format!("secretary hand {}", &laptop.item("approval")[..8]));
        let request = &laptop.item("confirm")[..8];
        show(laptop, "inbox list");
        assert_eq!(desk.read("project/steps.txt"), "build\nlint\n");
        aside("nothing has run: the secretary's answer waits for you");
        show(laptop, format!("inbox allow {request}"));
        self.expect_steps(session, "build\nlint\ntest\n");

        show(laptop, "secretary set --level act-for-me");
        show(laptop, "secretary profiles use waiting");
        self.ask_to(session, "package");
        self.expect_steps(session, "build\nlint\ntest\npackage\n");
        until("the reply to come back", || {
            laptop.items("reply").iter().any(|item| item["note"].is_string()).then_some(())
        });
        show(laptop, "inbox list");
        show(laptop, "secretary profiles use manual");
    }

    fn migrating(&self) {
        let Self { model, desk, laptop } = self;
        chapter("5. The secretary moves to the laptop, and the desk is turned off");
        show(laptop, "node migrate");
        show(desk, "node stop");
        model.on("Where am I?", [Step::say("In your meeting.")]);
        show(laptop, "secretary say 'Where am I?'");
        let conversation = &text(&laptop.json("secretary status")["session"])[..8];
        laptop.settles(conversation, "idle");
        show(laptop, format!("session log {conversation} --last 3"));
        let call = model.call_about("Where am I?");
        assert_eq!(call.key, "dummy-laptop");
        assert_has(&call.body["messages"], "room 42");
        assert_has(&call.body["messages"], "mcp__banz__session_answer");
        aside("that model request came from the laptop, and held \"room 42\" and the earlier tool calls");
    }

    fn crashing(&self, session: &str) {
        let Self { model, desk, laptop } = self;
        chapter("6. A node is killed, and loses nothing");
        start(desk);
        desk.until_online(laptop, true);
        desk.converse(session, "Still there?");
        let (history, items) = (desk.log(session), desk.items("reply"));
        desk.kill();
        aside("kill -9 on the desk's node");
        start(desk);
        assert_eq!(desk.log(session), history);
        assert!(items.iter().all(|item| desk.items("reply").contains(item)));
        desk.until_online(laptop, true);
        assert_has(show(desk, "agent list"), "dev");
        show(desk, "inbox list");
        assert_has(show(desk, "secretary status"), "laptop");
        show(desk, format!("session send {session} 'What is the release called?'"));
        desk.settles(session, "idle");
        assert_has(&model.call_about("What is the release called?").body["messages"], "called HERON");
        aside("that model request held the conversation from before the crash, with HERON in it");
    }

    fn meeting(&self) {
        let Self { model, desk, laptop } = self;
        chapter("7. You leave for a meeting, and the secretary is on its own");
        let colleague = Machine::started("colleague", model);
        colleague.meet(desk);
        show(desk, "node migrate");
        show(desk, "secretary profiles use chat");
        show(desk, format!("secretary set --recap-after {}s --instructions 'I am back at five.'", AWAY.as_secs()));
        aside("a few seconds stand in for an hour");
        let left = Gate::default();
        let later = |step: Step| Step::After(left.clone(), step.into());
        model.on(
            "Have the changelog written",
            [Step::banz("session_open", json!({"agent": "dev", "text": "Write the changelog."}))],
        );
        model.on("The changelog has", [Step::say("The changelog is written.")]);
        model.on("Write the changelog.", [later(Step::say("The changelog has three entries."))]);
        model.on("Now deploy.", [later(Step::run("echo deploy >> steps.txt"))]);
        show(desk, "secretary say 'Have the changelog written.'");
        show(laptop, "agent create ops --folder . --program claude");
        show(laptop, "session new ops 'Now deploy.'");
        desk.settles(&text(&desk.json("secretary status")["session"]), "idle");

        aside("you have left");
        left.open();
        model.on(
            "When is the release?",
            [Step::banz("chat_send", json!({"to": "colleague", "text": "They are back at five."}))],
        );
        show(&colleague, "chat send desk 'When is the release?'");
        until("the reply", || colleague.ok("chat log desk").contains("at five").then_some(()));
        show(&colleague, "chat log desk");
        assert_has(model.call_about("The changelog has").prompt, "[banz]");
        std::thread::sleep(AWAY);
        aside("the desk is shut down. After the meeting you open the laptop");
        desk.ok("node stop");
        laptop.until_online(desk, false);

        let recap =
            "The changelog is written. I told your colleague that you are back at five. The deploy waits for you.";
        model.on("The person is back", [Step::say(recap)]);
        show(laptop, "node migrate --force --yes");
        assert_has(show(laptop, "secretary recap"), "The changelog is written.");
        let told = model.call_about("The person is back").prompt;
        ["When is the release?", "three entries", "echo deploy"].into_iter().for_each(|news| assert_has(&told, news));
        aside("the model was given what had really happened: the chat, the finished session and the approval");
        show(laptop, "inbox list");
        assert_eq!(laptop.items("approval")[0]["suggested"], true);
        show(laptop, "secretary board");
        let board = laptop.json("secretary board");
        assert!(["queued", "working", "needs_you"].iter().all(|column| board[column] == json!([])), "{board}");
        ["Write the changelog.", "When is the release?"].into_iter().for_each(|card| assert_has(&board["done"], card));
        let ledger = show(laptop, "secretary ledger --last 2");
        ["Write the changelog.", "at five"].into_iter().for_each(|deed| assert_has(&ledger, deed));
    }

    fn looking(&self) {
        let Self { desk, laptop, .. } = self;
        chapter("8. All of it, in the laptop's workbench");
        start(desk);
        let url = text(&laptop.json("node status")["web_url"]);
        let browser: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        assert_eq!(browser.get(&url).call().unwrap().headers()["content-type"], "text/html");
        println!("\n    {url}");
        if std::io::stdin().is_terminal() {
            banz::cli::open_workbench(&laptop.path(".banz"), &url);
            aside(
                "the scripted model says \"ok\" to anything new. Press Enter here to stop the nodes and remove their folders",
            );
            std::io::stdin().lines().next();
        }
    }
}
