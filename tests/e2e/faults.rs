//! Programs that fail, hang or die, and nodes that are killed.

use rustix::process::{Pid, Signal, kill_process};
use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use crate::sessions::desk;
use crate::support::{Machine, Model, Step, assert_has, pair, text, until};

/// A node whose `claude` is this script, for what the real one can't be made to do.
fn with_program(model: &Model, settings: &str, script: &str) -> Machine {
    let desk = Machine::new("desk", model);
    desk.start_with_program(settings, script);
    desk.create_agent("");
    desk
}

/// The real program, which first notes its process id in the agent's folder.
const NOTING_ITS_PID: &str = r#"echo $$ > program.pid; exec claude "$@""#;

pub const READY: &str =
    r#"read hello; echo '{"type":"control_response","response":{"subtype":"success","request_id":"initialize"}}'"#;

fn number_in(machine: &Machine, file: &str) -> u32 {
    until(file, || machine.read(&format!("project/{file}")).strip_suffix('\n')?.parse().ok())
}

fn is_alive(pid: u32) -> bool {
    let (mut system, pid) = (System::new().unwrap(), sysinfo::Pid::from_u32(pid));
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, ProcessRefreshKind::nothing());
    system.process(pid).is_some_and(|process| process.status() != ProcessStatus::Zombie)
}

fn kill(pid: u32) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), Signal::KILL).unwrap();
}

#[test]
fn a_silent_start_fails_in_time_and_its_messages_run_in_order_later() {
    let model = Model::start();
    let desk = with_program(&model, "[sessions]\nstart_timeout = \"1s\"", "exec sleep 600");
    let session = desk.open("first");
    desk.ok(format!("session send {session} second"));
    let failed = desk.settles(&session, "failed");
    assert_has(&failed["error"], "didn't answer within 1 s");
    assert_eq!((&failed["queued"], desk.items("error").len()), (&2.into(), 1));

    desk.ok("node stop");
    desk.write(".banz/config.toml", "");
    desk.start();
    desk.ok(format!("session resume {session}"));
    desk.settles(&session, "idle");
    assert_eq!(model.calls().iter().map(|call| &call.prompt).collect::<Vec<_>>(), ["first", "second"]);
    assert!(desk.items("error").is_empty());
}

#[test]
fn a_program_that_exits_at_once_is_quoted() {
    let desk = with_program(&Model::start(), "", "echo 'not json'; echo 'no licence found' >&2; exit 3");
    assert_has(&desk.settles(&desk.open("hello"), "failed")["error"], "code 3. no licence found");
}

#[test]
fn garbage_and_huge_lines_cost_only_themselves() {
    let script = r#"
        say() { printf '{"type":"assistant","message":{"content":[{"type":"text","text":"'; eval "$1"; echo '"}]}}'; }
        read prompt
        printf '\377\376\n{"type":"new"}\n{"type":"assistant","message":7}\n{"type":"control_request"}\n[]\n'
        say "yes 说明 | head -n 500000 | tr -d '\n'"
        say "head -c 70000000 /dev/zero | tr '\0' x"
        say "printf fine"
        echo '{"type":"result"}'; exec cat"#;
    let desk = with_program(&Model::start(), "", &format!("{READY}\n{script}"));
    let session = desk.open("hello");
    desk.settles(&session, "idle");
    let [long, fine] = &desk.said(&session, "assistant")[..] else { panic!("expected two replies") };
    assert!(long.starts_with("说明说明") && long.ends_with("说\n[… 1951425 B]"));
    assert_eq!(fine, "fine");
    assert_has(desk.said(&session, "notice").concat(), "was left out");
}

#[test]
fn an_error_from_the_model_fails_the_turn_with_its_cause() {
    let model = Model::start();
    let desk = desk(&model);
    let session = desk.open("hello");
    desk.settles(&session, "idle");
    for (status, cause) in [(401, "API key"), (400, "a bad parameter"), (429, "slow down")] {
        let message = format!("try-{status}");
        model.on(&message, [Step::Fail(status, cause)]);
        desk.ok(format!("session send {session} {message}"));
        let error = text(&desk.settles(&session, "failed")["error"]);
        assert_has(&error, &status.to_string());
        assert_has(&error, cause);
        assert_has(&desk.items("error")[0]["title"], cause);
        assert!(desk.items("reply").is_empty());
    }
    desk.converse(&session, "and now?");
    assert_eq!(desk.said(&session, "assistant"), ["ok", "ok"]);
}

#[test]
fn a_program_that_dies_takes_only_its_own_session_and_approval_with_it() {
    let model = Model::start();
    let (desk, laptop) = (with_program(&model, "", NOTING_ITS_PID), Machine::started("laptop", &model));
    laptop.join(&desk);
    let bystander = desk.open("hello");
    desk.settles(&bystander, "idle");
    model.on("go", [Step::run("touch ran")]);
    let session = desk.open("go ahead");
    let item = laptop.item("approval");

    kill(number_in(&desk, "program.pid"));
    laptop.until_no_item("approval");
    assert_has(&laptop.settles(&session, "failed")["error"], "signal 9");
    assert_has(laptop.fails(format!("inbox allow {item}")), "the program ended");
    desk.settles(&bystander, "idle");
    laptop.converse(&session, "carry on");
    assert_has(&model.call_about("carry on").body["messages"], "go ahead");
    assert!(!desk.path("project/ran").exists());
}

#[test]
fn an_approval_dies_with_its_node_and_is_never_queued() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    model.on("go", [Step::run("touch ran")]);
    let session = desk.open("go word-one");
    let allow = format!("inbox allow {}", laptop.item("approval"));
    desk.ok(format!("session send {session} word-two"));

    desk.kill();
    assert_has(laptop.fails(&allow), "desk");
    desk.start();
    assert!(desk.items("approval").is_empty());
    assert_has(&desk.items("error")[0]["title"], "cut off");
    laptop.until_no_item("approval");
    assert_has(laptop.fails(&allow), "banz was cut off");

    laptop.converse(&session, "later");
    // Not by counting calls: a program that has lost its node may make one more before it stops.
    let history = model.call_about("later").body["messages"].to_string();
    let places = ["word-one", "word-two", "later"].map(|word| history.rfind(word).unwrap());
    assert!(places.is_sorted() && ["word-one", "word-two"].iter().all(|word| history.matches(word).count() == 1));
    assert!(!desk.path("project/ran").exists());
}

#[test]
fn an_answer_that_a_kill_kept_off_the_disk_is_not_said_to_have_done_nothing() {
    let model = Model::start();
    let desk = desk(&model);
    model.on("go", [Step::run("echo ran >> marks")]);
    desk.open("go");
    let (allow, node) = (format!("inbox allow {}", desk.item("approval")), desk.json("node status"));
    desk.with_store_stalled(|| {
        let mut allowing = desk.terminal(&allow);
        until("the command", || (desk.read("project/marks") == "ran\n").then_some(()));
        desk.kill_node(&node);
        assert!(!allowing.finish());
    });
    desk.start();
    assert_has(desk.fails(&allow), "may have taken effect");
    assert_eq!(desk.read("project/marks"), "ran\n");
}

#[test]
fn nothing_that_a_program_started_outlives_it_and_nothing_else_is_touched() {
    let model = Model::start();
    let desk = with_program(&model, "", NOTING_ITS_PID);
    let other = with_program(&model, "", NOTING_ITS_PID);
    other.settles(&other.open("hello"), "idle");
    let stubborn = r#"(trap '' TERM; nohup sh -c 'echo $$ > stubborn.pid; exec sleep 600' >/dev/null 2>&1 &)"#;
    model.on("spawn", [Step::run(stubborn)]);

    let endings: [&dyn Fn(&str); 4] = [
        &|session| drop(desk.ok(format!("session stop {session}"))),
        &|session| {
            kill(number_in(&desk, "program.pid"));
            desk.until_state(session, "failed");
        },
        &|_| {
            desk.kill();
            desk.start();
        },
        &|_| drop(desk.ok("node stop")),
    ];
    for end in endings {
        desk.write("project/stubborn.pid", "");
        let session = desk.open("spawn");
        desk.ok(format!("inbox allow {}", desk.item("approval")));
        desk.settles(&session, "idle");
        let pids = ["program.pid", "stubborn.pid"].map(|file| number_in(&desk, file));
        assert_eq!(pids.map(is_alive), [true, true]);
        end(&session);
        assert_eq!(pids.map(is_alive), [false, false]);
    }
    assert!(is_alive(number_in(&other, "program.pid")));
}

#[test]
fn messages_sent_during_a_flood_of_output_lose_nothing() {
    let flood = r#"read prompt; i=0
        until [ -e enough ]; do
            echo '{"type":"assistant","message":{"content":[{"type":"text","text":"'$i'"}]}}'; i=$((i + 1))
            [ $((i % 50)) != 0 ] || sleep 0.01
        done
        echo $i > count; echo '{"type":"result"}'
        while read prompt; do echo '{"type":"result"}'; done"#;
    let desk = with_program(&Model::start(), "", &format!("{READY}\n{flood}"));
    let session = desk.open("go");
    for _ in 0..10 {
        let mut senders: Vec<_> = (0..8).map(|_| desk.terminal(format!("session send {session} more"))).collect();
        assert!(senders.iter_mut().all(|sender| sender.finish()));
    }
    desk.write("project/enough", "");
    desk.settles(&session, "idle");
    let expected: Vec<_> = (0..number_in(&desk, "count")).map(|index| index.to_string()).collect();
    assert_eq!((desk.said(&session, "assistant"), desk.said(&session, "user").len()), (expected, 81));
}

#[test]
fn a_failure_with_half_an_emoji_in_it_is_still_a_failure() {
    let fail = r#"read prompt; printf '%s\n' '{"type":"result","is_error":true,"result":"cut \ud83d"}'; exec cat"#;
    let desk = with_program(&Model::start(), "", &format!("{READY}\n{fail}"));
    assert_has(&desk.settles(&desk.open("go"), "failed")["error"], "cut \u{fffd}");
}

#[test]
fn stopping_a_node_in_mid_turn_leaves_an_item() {
    let model = Model::start();
    let desk = desk(&model);
    model.on("go", [Step::run("touch ran")]);
    desk.settles(&desk.open("go"), "waiting");
    desk.ok("node stop");
    desk.start();
    let [item] = &desk.list("inbox list")[..] else { panic!("expected one item") };
    assert_has(&item["title"], "stopped before this work was done");
}
