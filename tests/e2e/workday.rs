//! Usage, search, diffs, backups and the shell's helpers.

use std::process::Command;

use serde_json::{Value, json};

use crate::faults::READY;
use crate::people::neighbours;
use crate::secretary::conversation;
use crate::sessions::desk;
use crate::support::{Machine, Model, Step, assert_has, pair, text, until};

#[test]
fn usage_is_summed_five_ways_in_local_days_and_outlives_its_session() {
    let model = Model::start();
    let desk = desk(&model);
    let mut laptop = Machine::new("laptop", &model);
    laptop.env.extend([("TZ", "KIR-14".into())]);
    laptop.start();
    laptop.join(&desk);
    laptop.ok("secretary enable");
    let before = jiff::Timestamp::now();
    let session = desk.open("one");
    desk.settles(&session, "idle");
    desk.ok(format!("session set {session} --model sonnet"));
    desk.converse(&session, "two");
    desk.converse(&session, "three");
    desk.ok(format!("session delete {session} --yes"));
    laptop.ok("secretary say hello");
    let usage = until("all four turns", || Some(laptop.json("usage")).filter(|it| it["total"]["turns"] == 4));
    assert_eq!(usage["total"]["output_tokens"], 10 * model.served());
    let turns = |by: &str| {
        Value::from_iter(usage[by].as_array().unwrap().iter().map(|it| (text(&it["name"]), it["turns"].clone())))
    };
    assert_eq!(turns("agents"), json!({"dev@desk": 3, "My secretary": 1}));
    assert_eq!(turns("devices"), json!({"desk": 3, "laptop": 1}));
    let usual = format!("claude {}", text(&model.call_about("one").body["model"]));
    assert_eq!(turns("models"), json!({usual: 2, "claude sonnet": 2}));
    assert_eq!(turns("sessions")[format!("{} (deleted)", &session[..8])], 3);
    assert_eq!(turns("sessions")[format!("{} hello", &conversation(&laptop)[..8])], 1);
    let days = [before, jiff::Timestamp::now()].map(|at| (at + jiff::SignedDuration::from_hours(14)).to_string());
    assert!(days.iter().any(|day| day.starts_with(&text(&usage["days"][0]["name"]))), "{usage}");
    assert_has(laptop.ok("usage --by agent"), "█");
}

#[test]
fn search_finds_sessions_chats_and_memory_with_and_without_its_index() {
    let model = Model::start();
    let (near, far) = neighbours(&model);
    near.create_agent("");
    model.on("连接池", [Step::say("The ConnectionPool is mended.")]);
    let session = near.open("修复数据库连接池");
    near.settles(&session, "idle");
    far.ok("chat send near '数据库怎么样了'");
    near.ok("memory note --title Backups '数据库每晚备份'");
    let check = || {
        let titles: Vec<_> = near.list("search 据库").iter().map(|hit| text(&hit["title"])).collect();
        assert_eq!(titles, ["Backups", "far", "修复数据库连接池"]);
        let hit = near.list("search MEND connection").remove(0);
        assert_eq!(hit["session"], session);
        assert_has(
            near.ok(format!("session log {session} --from {}", hit["seq"])).lines().next().unwrap(),
            "ConnectionPool",
        );
        assert!(near.list("search 数据池").is_empty() && near.list("search 池").len() == 1);
    };
    check();
    assert!(!near.read(".banz/search/meta.json").contains("payload"));

    // A short history is only scanned.
    let flood = json!({"type": "assistant", "message": {"content": [{"type": "text", "text": "hay"}]}});
    near.write_program("chatter", &format!("{READY}; read line; yes '{flood}' | head -n 2500; sleep 600"));
    near.ok("node stop");
    near.write(".banz/config.toml", format!("programs.claude = {:?}", near.path("chatter")));
    near.start();
    let chatter = near.open("go");
    until("the flood", || (near.log(&chatter).len() > 2500).then_some(()));
    check();
    assert_has(near.read(".banz/search/meta.json"), "payload");
    let latest = near.list("search hay --last 30");
    assert_eq!((latest.len(), &latest[0]["at"]), (30, &near.log(&chatter)[2500]["at"]));
    near.ok("node stop");
    near.write(".banz/search/meta.json", "damaged");
    near.start();
    check();
    near.ok(format!("session delete {session} --yes"));
    until("the index to go", || (!near.path(".banz/search").exists()).then_some(()));
    assert!(near.list("search mended").is_empty());
    assert_has(near.fails("search '?!'"), "nothing to search for");
}

#[test]
fn a_sessions_changes_show_on_another_device() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    let diff = format!("session diff {}", text(&desk.json("session new dev")["id"]));
    assert_has(laptop.fails(&diff), "as a repository");
    desk.git("init");
    desk.write("project/说明", "old\n");
    desk.write("project/image", [0, 1]);
    desk.git("add .");
    assert_has(laptop.ok(&diff), "+old");
    desk.git("commit -m first");
    assert_has(laptop.ok(&diff), "Nothing has changed");

    desk.write("project/说明", "new\u{1b}[2J\n");
    desk.write("project/image", [0, 2]);
    desk.write("project/fresh", "");
    let shown = laptop.ok(&diff);
    ["b/说明", "-old", r"+new\u{1b}", "Binary files", "Not tracked: fresh"]
        .into_iter()
        .for_each(|part| assert_has(&shown, part));
    desk.write("project/说明", "line\n".repeat(1 << 20));
    assert_eq!(laptop.json(&diff)["cut"], true);
    desk.ok("agent set dev --trust false");
    assert_has(laptop.fails(&diff), "isn't trusted");
}

#[test]
fn a_backup_of_a_running_node_comes_back_whole_and_a_cut_one_restores_nothing() {
    let model = Model::start();
    let desk = desk(&model);
    desk.write("project/notes.txt", "attached");
    let session = text(&desk.json("session new dev hello --attach notes.txt")["id"]);
    desk.settles(&session, "idle");
    desk.ok("memory note kept");
    desk.ok("backup whole");
    assert_has(desk.fails("backup whole"), "doesn't exist yet");
    assert_has(desk.fails("restore whole"), "isn't empty");
    let contents =
        || (desk.json("node status")["id"].take(), desk.log(&session), desk.list("memory list"), desk.json("usage"));
    let before = contents();
    desk.ok("node stop");
    std::fs::remove_dir_all(desk.path(".banz")).unwrap();

    let whole = std::fs::read(desk.path("project/whole")).unwrap();
    for damaged in [&whole[..whole.len() / 2], &whole[..whole.len() - 2], b"not a backup"] {
        desk.write("project/damaged", damaged);
        assert_has(desk.fails("restore damaged"), "Nothing was restored");
        assert!(!desk.path(".banz").exists());
    }
    desk.ok("restore whole");
    desk.start();
    assert_eq!(contents(), before);
    assert!(desk.path(&format!(".banz/attachments/{session}")).exists());
    desk.converse(&session, "again");
}

#[test]
fn completions_and_man_pages_need_no_node() {
    let desk = Machine::new("desk", &Model::start());
    desk.write("completions", desk.ok("completions bash"));
    let complete = r#"source "$0"; COMP_WORDS=(banz secretary led); COMP_CWORD=2; _banz banz led secretary; echo "${COMPREPLY[@]}""#;
    let offered = Command::new("bash").args(["-c", complete]).arg(desk.path("completions")).output().unwrap();
    assert_eq!(offered.stdout, b"ledger\n");
    desk.ok("man pages");
    assert_has(desk.read("project/pages/banz-memory-note.1"), "Add a note");
}

#[test]
fn a_restored_backup_does_not_go_on_with_the_goal_or_the_run_that_it_holds() {
    let model = Model::start();
    let (desk, gate) = (Machine::started("desk", &model), crate::support::Gate::default());
    desk.create_agent("");
    model.on("SLOW", [Step::After(gate, Step::say("never").into())]);
    let session = desk.open("hello");
    desk.ok(format!("session send {session} '/goal SLOW'"));
    desk.write("project/flow.toml", "[[step]]\nname = 'one'\nagent = 'dev'\nprompt = 'SLOW'");
    desk.ok("workflow save flow flow.toml --publish");
    desk.ok("workflow run flow");
    desk.ok("backup copy");
    desk.ok("node stop");
    std::fs::remove_dir_all(desk.path(".banz")).unwrap();
    desk.ok("restore copy");
    desk.start();
    assert_eq!(desk.settles(&session, "failed")["goal"]["status"], "blocked");
    assert_has(desk.json("workflow runs"), "when the backup was made");
}
