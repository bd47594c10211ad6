//! Killing either node at each step of the secretary's move. Each step is held open from outside.

use std::process::Command;

use serde_json::{Value, json};

use crate::migration::say;
use crate::secretary::conversation;
use crate::support::{Gate, Machine, Model, Program, Step, Terminal, assert_has, until};

/// The real program, which waits at its start for as long as there is a file `hold`.
const HOLDABLE: &str = r#"touch ~/starting; while [ -e ~/hold ]; do sleep 0.05; done; exec claude "$@""#;

#[derive(Clone, Copy, PartialEq)]
enum Moment {
    Prepare,
    Drain,
    Send,
    Commit,
    Resume,
}

macro_rules! cases {
    ($($test:ident: $moment:ident, kills $victim:literal, leaves it on $holder:literal;)+) => {
        $(#[test] fn $test() { cut(Moment::$moment, $victim, $holder); })+
    };
}

cases! {
    the_source_dies_while_the_target_prepares: Prepare, kills "desk", leaves it on "desk";
    the_target_dies_while_it_prepares: Prepare, kills "laptop", leaves it on "desk";
    the_source_dies_while_it_drains: Drain, kills "desk", leaves it on "desk";
    the_target_dies_while_the_source_drains: Drain, kills "laptop", leaves it on "desk";
    the_source_dies_while_it_sends: Send, kills "desk", leaves it on "desk";
    the_target_dies_while_the_source_sends: Send, kills "laptop", leaves it on "desk";
    the_source_dies_while_it_commits: Commit, kills "desk", leaves it on "desk";
    the_target_dies_while_the_source_commits: Commit, kills "laptop", leaves it on "laptop";
    the_source_dies_before_the_target_resumes: Resume, kills "desk", leaves it on "laptop";
    the_target_dies_before_it_resumes: Resume, kills "laptop", leaves it on "laptop";
}

/// It moves from the desk to the laptop with a past, an open request, a running turn and a queued message.
fn cut(moment: Moment, victim: &str, holder: &str) {
    let model = Model::start();
    let (desk, laptop) = (Machine::started("desk", &model), Machine::new("laptop", &model));
    laptop.start_with_program("", HOLDABLE);
    laptop.join(&desk);
    desk.create_agent("");
    desk.ok("secretary enable");
    let turn = Gate::default();
    model.on("word-one", [Step::banz("session_open", json!({"agent": "dev", "text": "work"}))]);
    model.on("word-two", [Step::SayAround("Nearly ", turn.clone(), "done")]);
    desk.ok("secretary say word-one");
    let (request, session) = (desk.item("confirm"), conversation(&desk));
    for word in ["word-two", "word-three"] {
        desk.ok(format!("secretary say {word}"));
    }
    model.call_about("word-two");

    let victim = if victim == desk.name { &desk } else { &laptop };
    let node = victim.json("node status");
    let mut moving = move_until(moment, [&desk, &laptop], &turn, || victim.kill_node(&node));
    assert!(!moving.finish(), "{}", moving.screen());
    victim.start();

    for (machine, other) in [(&desk, &laptop), (&laptop, &desk)] {
        machine.until_online(other, true);
        let place = |status: Value| [status["device"].clone(), status["session"].clone()];
        until("its holder", || (place(machine.json("secretary status")) == [holder, &session]).then_some(()));
    }
    laptop.ok(format!("inbox deny {request}"));
    say(&laptop, "word-four");
    let last = model.call_about("word-four");
    assert_eq!(last.key, format!("dummy-{holder}"));
    assert_has(last.history(), "denied your request");
    assert!(!last.history().contains("transcript isn't available"));
    let words = ["word-one", "word-two", "word-three", "word-four"];
    let turns = model.calls().into_iter().filter(|call| call.begins_turn && call.prompt.starts_with("word-"));
    assert_eq!(Vec::from_iter(turns.map(|call| call.prompt)), words);
    words.iter().for_each(|word| assert_has(last.history(), word));
    assert_eq!(desk.log(&session), laptop.log(&session));
}

/// Begins the move, calls `then` while that is held at the moment, and lets it go again.
fn move_until(moment: Moment, [desk, laptop]: [&Machine; 2], turn: &Gate, then: impl FnOnce()) -> Terminal {
    let until_logged = |line| until(line, || desk.read(".banz/node.log").contains(line).then_some(()));
    let follower = desk.terminal(format!("session log {} --follow", conversation(desk)));
    follower.expect("word-three");
    laptop.write("hold", "");
    let moving = desk.terminal("node migrate --to laptop");
    let mut then = Some(then);
    let mut pass = |reached| then.take_if(|_| reached == moment).map(|then| then()).is_none();

    until("the check", || laptop.path("starting").exists().then_some(()));
    let mut goes_on = pass(Moment::Prepare);
    std::fs::remove_file(laptop.path("hold")).unwrap();
    if goes_on {
        until_logged("draining");
        goes_on = pass(Moment::Drain);
    }
    let trap = goes_on.then(|| trap_transcript(desk, laptop));
    turn.open();
    let Some(trap) = trap else { return moving };
    trap.expect("sprung");
    match moment {
        Moment::Commit => desk.with_store_stalled(|| {
            drop(trap);
            follower.expect("moved to laptop");
            pass(Moment::Commit);
        }),
        Moment::Resume => laptop.with_store_stalled(|| {
            drop(trap);
            until_logged("the secretary has moved");
            pass(Moment::Resume);
        }),
        _ => _ = pass(Moment::Send),
    }
    moving
}

/// The target reads any copy that it has before it stores a transcript. This one is a pipe, and ends when dropped.
fn trap_transcript(source: &Machine, target: &Machine) -> Terminal {
    let projects = Program::Claude.transcripts();
    let mut files = walkdir::WalkDir::new(source.path(projects)).into_iter().map(|entry| entry.unwrap().into_path());
    let transcript = files.find(|path| path.extension().is_some_and(|it| it == "jsonl")).unwrap();
    let script = r#"mkdir -p "${0%/*}"; mkfifo "$0"; echo set; exec 3>"$0"; rm "$0"; echo sprung; exec cat"#;
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).arg(target.path(projects).join("banz").join(transcript.file_name().unwrap()));
    let trap = Terminal::open(shell);
    trap.expect("set");
    trap
}
