//! Several devices that aren't all on: edits that wait, names, removal, and moving sessions.

use serde_json::Value;

use crate::support::{Gate, Machine, Model, Step, assert_has, pair, text, until};

fn trio(model: &Model) -> [Machine; 3] {
    let (desk, laptop) = pair(model);
    let server = Machine::started("server", model);
    server.join(&desk);
    laptop.until_online(&server, true);
    [desk, laptop, server]
}

#[track_caller]
fn until_shown(machine: &Machine, line: &str, holds: impl Fn(&Value) -> bool) -> Value {
    until(line, || machine.run_with_input(&format!("--json {line}"), b"").stdout.parse().ok().filter(&holds))
}

fn names(list: &Value) -> Vec<String> {
    list.as_array().unwrap().iter().map(|it| text(&it["name"])).collect()
}

#[test]
fn edits_reach_a_device_that_is_never_on_with_their_sender() {
    let model = Model::start();
    let [desk, laptop, server] = trio(&model);
    desk.create_agent("");
    let session = laptop.open("hello");
    laptop.settles(&session, "idle");
    desk.ok("node stop");

    assert_has(laptop.ok("agent set dev --model opus --description First"), "when desk is back");
    laptop.ok("agent set dev --description Second");
    assert_eq!(laptop.json(format!("session set {session} --model sonnet"))["pending"], "desk");
    let shown = laptop.json(format!("session rename {session} Renamed"));
    assert_eq!((&shown["model"], &shown["pending"][1]["changes"]), (&"sonnet".into(), &"title: Renamed".into()));
    let regretted = laptop.json("agent set dev --trust false")["pending"][2]["id"].take();
    laptop.ok(format!("pending drop {}", text(&regretted)));
    assert_has(laptop.fails("agent set dev --name 'two words'"), "can't be a name");
    assert_has(laptop.fails("agent set dev --mode bypass --yes"), "Run this on desk");
    until_shown(&server, "pending list", |edits| {
        edits.to_string().contains("Renamed") && !edits.to_string().contains("trust")
    });
    laptop.ok("node stop");

    desk.start();
    until_shown(&desk, &format!("session show {session}"), |it| it["title"] == "Renamed");
    let agent = desk.json("agent show dev");
    assert_eq!(
        [&agent["model"], &agent["description"], &agent["trust"]],
        [&"opus".into(), &"Second".into(), &Value::Bool(true)]
    );
    desk.converse(&session, "again");
    assert_eq!(model.call_about("again").body["model"], "claude-sonnet-5-6");

    until_shown(&server, "pending list", |edits| edits[0].is_null());
    desk.ok("node stop");
    laptop.start();
    until_shown(&laptop, "agent show dev", |it| it["description"] == "Second" && it["pending"][0].is_null());
}

#[test]
fn an_edit_that_would_overwrite_another_names_the_fields_and_waits_for_the_person() {
    let (desk, laptop) = pair(&Model::start());
    desk.create_agent("");
    laptop.ok("agent show dev");
    desk.ok("node stop");
    for change in ["--model opus", "--description Mine", "--instructions Harmless"] {
        laptop.ok(format!("agent set dev {change}"));
    }
    laptop.ok("node stop");
    desk.start();
    desk.ok("agent set dev --model haiku --description Theirs");
    assert_has(desk.fails("agent set dev --trust false --base-revision 1"), "description: Theirs, model: haiku");

    laptop.start();
    let agent =
        until_shown(&laptop, "agent show dev", |it| it["instructions"] == "Harmless" && it["pending"][2].is_null());
    assert_eq!([&agent["model"], &agent["description"]], ["haiku", "Theirs"]);
    assert_has(laptop.ok("agent list"), "It now has model: haiku");
    laptop.ok(format!("pending keep {}", text(&agent["pending"][0]["id"])));
    laptop.ok(format!("pending drop {}", text(&agent["pending"][1]["id"])));
    let agent = until_shown(&desk, "agent show dev", |it| it["pending"][0].is_null());
    assert_eq!([&agent["model"], &agent["description"]], ["opus", "Theirs"]);
}

#[test]
fn any_member_names_a_device_or_the_account() {
    let (desk, laptop) = pair(&Model::start());
    desk.create_agent("");
    desk.ok("node stop");
    assert_has(laptop.fails("node rename desk"), "already called");
    laptop.ok("node rename 台式机 --device desk");
    laptop.ok("account name 'The Owner'");
    desk.ok("node start --listen 127.0.0.1:0 --no-mdns");
    until_shown(&desk, "agent show dev", |it| it["device"] == "台式机" && it["owner"] == "The Owner");

    desk.ok("node stop");
    desk.start();
    until_shown(&laptop, "node list", |it| names(it) == ["desk", "laptop"]);
}

#[test]
fn a_removed_device_is_cut_off_and_members_agree_on_what_it_had_written() {
    let model = Model::start();
    let [desk, laptop, server] = trio(&model);
    laptop.create_agent("");
    model.on("work", [Step::run("touch a")]);
    let waiting = laptop.open("work");
    desk.item("approval");

    // The desk removes it while the server is off, and the server hears more from it first.
    server.ok("node stop");
    assert_has(desk.fails("node remove desk --yes"), "can't remove itself");
    assert_has(desk.fails("node remove laptop"), "doesn't erase");
    // If it were on, it might get the record of its removal, and pass that on to the server.
    laptop.kill();
    desk.ok("node remove laptop --yes");
    laptop.start();
    until_shown(&laptop, "node status", |it| it["problems"].to_string().contains("was removed"));
    assert_has(desk.fails(format!("session send {waiting} more")), "was removed");
    assert_has(laptop.fails("node invite"), "was removed");
    assert_eq!(desk.json(format!("session wait {waiting}"))["state"], "stopped");
    assert!(desk.list("inbox list").is_empty() && desk.list("agent list").is_empty());
    desk.ok("node stop");
    server.start();
    let before = laptop.open("before the server heard");
    laptop.settles(&before, "idle");
    until_shown(&server, &format!("session wait {before}"), |it| it["state"] == "idle");

    desk.start();
    until_shown(&server, "node list", |it| names(it) == ["desk", "server"]);
    let after = laptop.open("after it heard");
    laptop.settles(&after, "idle");
    let has_it_whole =
        |member: &Machine| until_shown(member, &format!("session log {before} --last 1"), |line| line["text"] == "ok");
    for member in [&desk, &server] {
        has_it_whole(member);
        assert_has(member.fails(format!("session show {after}")), "no session");
        until_shown(member, "inbox list", |it| it[0].is_null());
    }
    desk.ok(format!("session delete {waiting} --yes"));
    until_shown(&server, "session list", |it| it[1].is_null());

    let newcomer = Machine::started("newcomer", &model);
    newcomer.join(&desk);
    has_it_whole(&newcomer);
    assert_eq!(names(&newcomer.json("node list")), ["desk", "newcomer", "server"]);
    desk.ok("node remove newcomer --yes");
    until_shown(&newcomer, "node status", |it| it["problems"].to_string().contains("was removed"));
}

#[test]
fn a_move_needs_a_twin_asks_about_differences_and_takes_the_queue_along() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.git("init");
    desk.git("commit --allow-empty -m first");
    desk.create_agent("");
    let gate = Gate::default();
    model.on("first", [Step::SayAround("Half ", gate.clone(), "done")]);
    let session = desk.open("first");
    let moving = format!("session move {session} --to laptop");
    assert_has(laptop.fails(&moving), r#"laptop has no agent "dev""#);
    laptop.create_agent("");
    assert_has(laptop.fails(&moving), "on laptop there is no commit");
    laptop.git(&format!("clone {} .", desk.path("project").display()));
    desk.write("project/draft", "");
    assert_has(laptop.fails(&moving), "with uncommitted changes");
    std::fs::remove_file(desk.path("project/draft")).unwrap();

    model.call_about("first");
    desk.ok(format!("session send {session} second"));
    let mut mover = laptop.terminal(&moving);
    until("the drain", || desk.read(".banz/node.log").contains("draining").then_some(()));
    gate.open();
    assert!(mover.finish(), "{}", mover.screen());
    laptop.settles(&session, "idle");
    assert_eq!(laptop.said(&session, "assistant"), ["Half done", "ok"]);
    assert_eq!(["first", "second"].map(|message| model.call_about(message).key), ["dummy-desk", "dummy-laptop"]);

    desk.ok("agent set dev@desk --trust false --mode plan");
    assert_has(laptop.fails(format!("session move {session} --to desk")), "will run in the mode plan");
    assert_has(laptop.fails(format!("session move {session} --to desk")), "its files weren't compared");
    desk.ok("node stop");
    assert_has(laptop.fails(format!("session move {session} --to desk")), "desk is offline");
    laptop.converse(&session, "third");
}

#[test]
fn a_server_hosts_nothing_and_can_only_talk_to_the_secretary() {
    let model = Model::start();
    let (desk, server) = (Machine::started("desk", &model), Machine::new("server", &model));
    server.ok(server.start_line() + " --role server");
    assert_has(server.ok(server.join_line(&desk, &desk.invite())), "server is a server, and holds all of your history");
    desk.create_agent("");
    server.ok("node stop");
    assert_has(desk.fails("secretary enable --device server"), "server is a server");
    desk.ok("secretary enable");
    server.start();
    server.until_online(&desk, true);
    for refused in [
        "agent create mine --folder . --program claude",
        "secretary set --level act-for-me",
        "secretary disable",
        "node migrate",
    ] {
        assert_has(server.fails(refused), "server is a server");
    }
    assert_has(desk.fails("node migrate --to server"), "server is a server");
    server.ok("secretary say hello");
    model.call_about("hello");

    desk.ok("node stop");
    assert_has(desk.fails(desk.start_line() + " --role server"), "has agents");
}
