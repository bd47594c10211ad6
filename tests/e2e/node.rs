//! Starting and stopping a node, its folder and its configuration.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Machine, Model, assert_has, text};

#[test]
fn without_a_node_commands_say_how_to_start_one_and_create_nothing() {
    let desk = Machine::new("desk", &Model::start());
    for line in ["node status", "inbox list", "session new dev hello", "node stop"] {
        assert_has(desk.fails(line), "banz node start");
    }
    assert_eq!(desk.path(".banz").read_dir().unwrap().count(), 0);
    assert_eq!(desk.run_with_input("node fly", b"").code, Some(2));
}

#[test]
fn plain_banz_runs_a_node_and_says_what_to_do_next() {
    let desk = Machine::new("desk", &Model::start());
    desk.write(".banz/config.toml", "[node]\nlisten = \"127.0.0.1:0\"");
    let mut node = desk.terminal("");
    node.expect("agent create");
    assert_has(desk.ok(""), "agent create");
    assert_eq!(desk.json("node status")["pid"], node.pid());
    desk.ok("node stop");
    assert!(node.finish());
}

#[test]
fn a_second_node_on_the_same_folder_is_refused_and_disturbs_nothing() {
    let desk = Machine::started("desk", &Model::start());
    let before = desk.json("node status");
    for line in ["node start --name other", "node run --name other"] {
        assert_has(desk.fails(line), "already running");
    }
    assert_eq!(desk.json("node status"), before);
}

#[test]
fn a_stale_lock_is_no_obstacle_and_its_process_id_is_left_alone() {
    let model = Model::start();
    let (desk, other) = (Machine::started("desk", &model), Machine::new("other", &model));
    let mut bystander = other.terminal("node run --listen 127.0.0.1:0 --no-mdns");
    let before = desk.json("node status");
    for content in [String::new(), bystander.pid().to_string()] {
        desk.kill();
        desk.write(".banz/node.lock", content);
        desk.start();
    }
    assert_eq!(desk.json("node status")["id"], before["id"]);
    assert!(bystander.is_running());
}

#[test]
fn only_the_user_can_open_what_a_node_keeps() {
    let desk = Machine::started("desk", &Model::start());
    desk.run_with_input("profile create p --program claude --base-url http://127.0.0.1:1 --key-stdin", b"key");
    let entries: Vec<_> = desk.path(".banz").read_dir().unwrap().map(Result::unwrap).collect();
    assert!(entries.iter().any(|entry| entry.file_name() == "profiles.json"));
    for entry in entries {
        assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o077, 0, "{entry:?}");
    }
}

#[test]
fn a_wrong_key_or_value_is_reported_with_its_file_and_line() {
    let desk = Machine::new("desk", &Model::start());
    let cases: [(&[u8], _, _); 10] = [
        (b"[programs]\nclaude = \"\"", 2, "absolute path"),
        (b"[programs]\nclaude = \"bin/claude\"", 2, "absolute path"),
        (b"[node]\nmdns\xc2\xa0= false", 2, "mdns\\u{a0}= false"),
        (b"[node]\n\nlisen = \"x\"", 3, "unknown field `lisen`"),
        (b"# note\n[nodes]", 2, "unknown field `nodes`"),
        (b"[node]\r\nmdns = \"yes\"\r\n", 2, "boolean"),
        (b"[node]\nweb = \"0.0.0.0:80\"", 2, "loopback"),
        (b"[sessions]\nidle_stop = 30", 2, "30m"),
        (b"[sessions]\nidle_stop = \"30m", 2, "string"),
        (b"\xff\xfe[\0n\0", 1, "UTF-8"),
    ];
    for (content, line, cause) in cases {
        desk.write(".banz/config.toml", content);
        for error in [desk.fails("config check"), desk.fails(desk.start_line())] {
            assert_has(&error, &format!("{}:{line}:", desk.path(".banz/config.toml").display()));
            assert_has(&error, cause);
        }
    }
    assert!(!desk.path(".banz/store").exists());
}

#[test]
fn a_configuration_works_as_people_save_it() {
    let desk = Machine::new("desk", &Model::start());
    desk.write(".banz/config.toml", "\u{feff}[sessions]\r\nidle_stop = \"1 hour 30 min\"\r\n");
    assert_eq!(desk.json("config check")["sessions"]["idle_stop"], "1h 30m");
    desk.write(".banz/config.toml", desk.ok("config defaults"));
    assert_eq!(desk.json("config check")["sessions"]["idle_stop"], "30m");
}

#[test]
fn a_port_that_is_taken_is_named() {
    let model = Model::start();
    let (desk, other) = (Machine::started("desk", &model), Machine::new("other", &model));
    let taken = text(&desk.json("node status")["listen"]);
    assert_has(other.fails(format!("node start --listen {taken}")), &taken);
}

#[test]
fn messages_follow_the_callers_locale_not_the_nodes() {
    let mut desk = Machine::started("desk", &Model::start());
    desk.env.push(("LANG", "zh_CN.UTF-8".into()));
    assert_has(desk.fails("agent show 前端助手"), "错误：没有名为“前端助手”的智能体。");
    assert_has(desk.ok("node list"), "本设备");
    assert_has(desk.ok("secretary --help"), "开启秘书");
    desk.env.push(("LC_ALL", "en_GB.UTF-8".into()));
    assert_has(desk.ok("node list"), "this device");
}

#[test]
fn output_is_quiet_under_a_closed_pipe() {
    let desk = Machine::started("desk", &Model::start());
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = desk.command("node list").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
