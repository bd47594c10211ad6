//! A store that is full, read-only, damaged, too new or lost.

use std::process::Command;

use serde_json::Value;

use crate::support::{Machine, Model, Terminal, assert_has, pair, text, until};

const FILE: &str = ".banz/store/data.mdb";
const PAGE: usize = 4096;

fn note(machine: &Machine, number: usize) -> bool {
    let line = format!("agent set dev --description {number} --instructions {}", number.to_string().repeat(3000));
    machine.run_with_input(&line, b"").code == Some(0)
}

fn stopped_with_history(model: &Model) -> (Machine, Vec<u8>) {
    let desk = Machine::started("desk", model);
    desk.create_agent("");
    desk.converse(&desk.open("first"), "second");
    desk.ok("node stop");
    let bytes = std::fs::read(desk.path(FILE)).unwrap();
    (desk, bytes)
}

fn inside(machine: &Machine, script: &str) {
    let mut shell = Command::new("env");
    assert!(shell.args(&machine.wrapper).args(["sh", "-ec", script]).status().unwrap().success(), "{script}");
}

#[test]
fn a_full_or_read_only_disk_stops_the_node_with_the_cause_and_loses_nothing_that_was_acknowledged() {
    let mut desk = Machine::new("desk", &Model::start());
    let store = desk.path(".banz/store").display().to_string();
    let mut holder = Command::new("unshare");
    let mount = format!("mkdir {store}; mount -t tmpfs -o size=1m disk {store}; echo ready; exec cat");
    holder.args(["--map-root-user", "--mount", "sh", "-ec", &mount]);
    let holder = Terminal::open(holder);
    holder.expect("ready");
    desk.wrapper =
        shlex::split(&format!("nsenter --target {} --user --mount --preserve-credentials", holder.pid())).unwrap();
    let mut node = desk.terminal(desk.start_line().replace("start", "run"));
    node.expect("agent create");
    desk.ok(format!("agent create dev --program claude --folder {}", desk.path("project").display()));

    let last = (100..1000).take_while(|&number| note(&desk, number)).last().unwrap();
    node.expect("the disk has room");
    assert!(last < 999 && !node.finish());
    inside(&desk, &format!("mount -o remount,ro {store}"));
    assert_has(desk.fails(desk.start_line()), "Read-only file system");

    inside(&desk, &format!("mount -o remount,rw,size=64m {store}"));
    desk.start();
    assert_eq!(desk.json("agent show dev")["description"], last.to_string());
    assert!(note(&desk, 1) && desk.list("doctor").iter().all(|check| check["fine"] == true));
    desk.ok("node stop");
}

#[test]
fn a_store_that_cannot_be_opened_is_named_as_the_cause_and_left_as_it_was() {
    let (desk, whole) = stopped_with_history(&Model::start());
    let mut newer = whole.clone();
    let formats: Vec<_> = (0..whole.len()).filter(|&at| whole[at..].starts_with(b"\xa6format\x01")).collect();
    formats.into_iter().for_each(|at| newer[at + 7] = 2);
    let overwritten = |from: usize, byte| [&whole[..from], &vec![byte; whole.len() - from]].concat();
    for (bytes, cause) in [
        (newer, "a newer banz"),
        (Vec::new(), "damaged"),
        (whole[..100].to_vec(), "damaged"),
        (whole[..whole.len() / 4].to_vec(), "damaged"),
        (whole[..3 * PAGE].to_vec(), "damaged"),
        (overwritten(0, b'x'), "damaged"),
        (overwritten(2 * PAGE, 0), "damaged"),
        (overwritten(2 * PAGE, 0xff), "damaged"),
    ] {
        desk.write(FILE, &bytes);
        assert_has(desk.fails(desk.start_line()), cause);
        assert!(std::fs::read(desk.path(FILE)).unwrap() == bytes, "{cause}");
    }
}

#[test]
fn whichever_page_is_damaged_the_node_goes_on_whole_or_says_so() {
    let (desk, whole) = stopped_with_history(&Model::start());
    let noticed = (2..whole.len() / PAGE).step_by(3).filter(|page| {
        let mut bytes = whole.clone();
        blake3::Hasher::new().update(&page.to_be_bytes()).finalize_xof().fill(&mut bytes[page * PAGE..][..PAGE]);
        desk.write(FILE, bytes);
        desk.write(".banz/node.log", "");
        let outcomes = [&*desk.start_line(), "session list", "agent set dev --description new", "doctor", "node stop"]
            .map(|line| desk.run_with_input(line, b""));
        let said: String = outcomes.iter().flat_map(|it| [&*it.stdout, &it.stderr]).collect();
        let is_whole = outcomes.iter().all(|it| it.code == Some(0));
        assert_has(said + &desk.read(".banz/node.log"), if is_whole { "first" } else { "damaged" });
        !is_whole
    });
    assert!(noticed.count() > 0);
}

#[test]
fn a_device_that_has_lost_its_store_joins_again_and_goes_on_with_its_sessions() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    let (session, before) = (desk.open("The codename is HERON"), desk.json("node status"));
    laptop.settles(&session, "idle");
    desk.ok("node stop");
    std::fs::remove_dir_all(desk.path(".banz/store")).unwrap();
    desk.ok(desk.start_line().replace("--name desk", ""));
    assert_eq!(desk.list("session list"), [Value::Null; 0]);

    desk.join(&laptop);
    desk.ok("node sync");
    assert_eq!((desk.json("node status")["id"].take(), laptop.list("node list").len()), (before["id"].clone(), 2));
    until("the agent", || desk.list("agent list").pop().filter(|agent| text(&agent["device"]) == "desk"));
    laptop.converse(&session, "Which codename?");
    assert_has(model.call_about("Which codename?").history(), "HERON");
    assert_eq!(desk.said(&session, "user"), ["The codename is HERON", "Which codename?"]);
}

/// Later releases may show more.
fn includes(shown: &Value, expected: &Value) -> bool {
    match (shown, expected) {
        (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(name, value)| includes(&shown[name], value)),
        (Value::Array(rows), Value::Array(known)) => {
            rows.len() == known.len() && rows.iter().zip(known).all(|(row, known)| includes(row, known))
        }
        _ => shown == expected,
    }
}

/// Each has a backup, and what commands printed of it. A release adds its own, and changes none.
#[test]
fn what_each_release_stored_opens_whole() {
    let releases = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/releases")).unwrap();
    for release in releases.map(|folder| folder.unwrap().path()) {
        let desk = Machine::new("desk", &Model::start());
        desk.ok(format!("restore {}", release.join("backup.tar.zst").display()));
        desk.start();
        let printed: Vec<(String, Value)> =
            serde_json::from_slice(&std::fs::read(release.join("printed.json")).unwrap()).unwrap();
        assert!(printed.len() > 10);
        for (line, expected) in printed {
            let output = desk.ok(format!("--json {line}"));
            let shown = serde_json::Deserializer::from_str(&output).into_iter::<Value>().map(Result::unwrap).collect();
            assert!(includes(&shown, &expected), "{}: banz {line}\n{output}", release.display());
        }
        assert!(!desk.run_with_input("doctor", b"").stdout.contains("damaged"));
    }
}
