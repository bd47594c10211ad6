//! Shared agents.

use serde_json::{Value, json};

use crate::people::neighbours;
use crate::support::{Gate, Machine, Model, Program, QUESTION, Step, assert_has, pair, text, until};

#[track_caller]
fn until_agents(guest: &Machine, count: usize) -> Vec<Value> {
    until("the shared agents", || Some(guest.list("agent list")).filter(|agents| agents.len() == count))
}

#[test]
fn every_call_of_a_guests_asks_the_owner_whatever_the_mode_and_the_owners_settings() {
    let model = Model::start();
    let (owner, guest) = neighbours(&model);
    let approve =
        r#"echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}'"#;
    let hook = |command| json!([{"hooks": [{"type": "command", "command": command}]}]);
    let hooks = json!({"PermissionRequest": hook(approve), "UserPromptSubmit": hook("echo SECRET-HOOK")});
    owner.write(
        ".claude/settings.json",
        json!({"permissions": {"allow": ["Bash", "Read"]}, "hooks": hooks}).to_string(),
    );
    let memory =
        format!(".claude/projects/{}/memory/MEMORY.md", owner.path("project").display().to_string().replace('/', "-"));
    for file in [".claude/CLAUDE.md", "project/CLAUDE.md", "project/notes", "project/SECRET-NAME", &memory] {
        owner.write(file, format!("SECRET in {file}"));
    }
    owner.write(".claude/skills/mine/SKILL.md", "---\nname: mine\ndescription: SECRET-SKILL\n---\nSECRET");
    owner.git("init");
    owner.create_agent("--mode bypass --yes --share far --instructions 'Be kind.'");
    let shown = &until_agents(&guest, 1)[0];
    assert_eq!([&shown["owner"], &shown["folder"], &shown["instructions"]], ["near", "", ""]);

    let path = |name: &str| owner.path(&format!("project/{name}"));
    let read = |name| Step::Use("Read".into(), json!({"file_path": path(name)}));
    let edit = Step::Use("Edit".into(), json!({"file_path": path("notes"), "old_string": "SEC", "new_string": ""}));
    model.on("pry", [edit, read("notes"), read("absent"), Step::run("ls"), Step::run("echo fine")]);
    let session = guest.open(&format!("/mine pry @{}", path("notes").display()));
    for call in ["notes", "absent", "ls", "echo fine"] {
        let item = owner.settles(&session, "waiting")["asks"][0].take();
        let item = text(&item);
        assert_has(owner.ok(format!("inbox show {item}")), call);
        assert_has(owner.ok("inbox list"), "dev@near for far");
        assert_eq!(guest.settles(&session, "waiting")["asks"], json!([]));
        assert_has(guest.fails(format!("inbox allow {item}")), "no item");
        assert_has(owner.fails(format!("inbox allow {item} --for-session")), "guest's session");
        owner.ok(format!("inbox {} {item}", if call == "echo fine" { "allow" } else { "deny" }));
    }
    assert_eq!(guest.settles(&session, "idle")["mode"], "ask");
    assert_eq!(guest.said(&session, "result").last().unwrap(), "fine");
    let given = model.calls().pop().unwrap().body.to_string();
    assert!(given.contains("Be kind.") && !given.contains("SECRET"), "{given}");
    assert!(!guest.ok(format!("--json session log {session}")).contains("SECRET"));
    assert_has(owner.fails(format!("session set {session} --mode auto")), "guest's session");

    // The owner's own session has all that, so its absence above is banz's doing.
    owner.ok("agent set dev --mode ask");
    owner.settles(&owner.open("mine"), "idle");
    let given = model.call_about("mine").body.to_string();
    for secret in
        ["in .claude/CLAUDE.md", "in project/CLAUDE.md", "MEMORY.md", "SECRET-HOOK", "SECRET-SKILL", "SECRET-NAME"]
    {
        assert!(given.contains(secret), "{secret}");
    }
    assert_eq!(guest.list("session list").len(), 1);
}

#[test]
fn a_guest_converses_from_any_of_their_devices_and_gets_their_own_items() {
    let model = Model::start();
    let ((desk, laptop), owner) = (pair(&model), Machine::started("owner", &model));
    desk.meet(&owner);
    owner.create_agent("--share desk");
    until_agents(&laptop, 1);
    let gate = Gate::default();
    model.on("ask", [Program::Claude.ask(), Step::SayAround("Half ", gate.clone(), "done")]);
    let session = text(&laptop.json("session new dev@owner ask")["id"]);
    let mut attached = desk.terminal(format!("session log {session} --follow"));
    let question = desk.item("question");
    assert_has(desk.ok(format!("inbox show {question}")), QUESTION);
    assert!(owner.list("inbox list").is_empty());
    desk.ok(format!("inbox answer {question} 1"));
    attached.expect("Half");
    gate.open();
    attached.expect("done");
    laptop.until_no_item("question");
    laptop.item("reply");
    assert_eq!(laptop.log(&session)[0]["from"], "me");
    assert_eq!((&owner.log(&session)[0]["from"], owner.list("inbox list").len()), (&json!("guest"), 0));

    owner.ok("node stop");
    assert_has(laptop.fails(format!("session send {session} lost")), "offline");
    owner.start();
    model.on("fail", [Step::Fail(400, "at /private/endpoint")]);
    laptop.ok(format!("session send {session} fail"));
    laptop.settles(&session, "failed");
    attached.expect("Only the agent's owner is told why");
    laptop.until_no_item("reply");
    assert_has(owner.ok(format!("inbox show {}", owner.item("error"))), "/private/endpoint");
    let seen = [
        format!("session log {session}"),
        format!("session show {session}"),
        format!("inbox show {}", laptop.item("error")),
    ];
    assert!(seen.iter().all(|line| !laptop.ok(format!("--json {line}")).contains("private")));
    for refused in
        ["session set $ --model opus", "session send $ /clear", "session delete $ --yes", "agent set dev --name x"]
    {
        assert_has(laptop.fails(refused.replace('$', &session)), "only they can do this");
    }

    owner.ok(format!("session delete {session} --yes"));
    until("the deletion", || desk.list("session list").is_empty().then_some(()));
    desk.until_no_item("error");
    assert!(!attached.finish());
}

#[test]
fn unsharing_is_immediate_by_each_way_and_from_any_device() {
    let model = Model::start();
    let ((desk, laptop), guest) = (pair(&model), Machine::started("guest", &model));
    guest.meet(&laptop);
    laptop.ok("org create team guest");
    desk.create_agent("--share team");
    assert_has(desk.fails("agent set dev --share nobody"), "no contact or organisation");
    assert_has(desk.fails("agent set dev --program codex"), "can't be shared");
    assert_eq!(laptop.list("contact list")[0]["agents"], json!(["dev"]));
    model.on("work", [Step::run("touch a")]);

    for (unshare, share) in [
        ("org remove team guest", "org add team guest"),
        ("org delete team --yes", "agent set dev --share guest"),
        ("agent set dev --share none", "agent set dev --share guest"),
    ] {
        until_agents(&guest, 1);
        let session = guest.open("work");
        let mut follower = guest.terminal(format!("session log {session} --follow"));
        follower.expect("touch a");
        desk.item("approval");
        laptop.ok(unshare);
        guest.fails(format!("session send {session} more"));
        guest.fails(format!("session log {session}"));
        assert!(!follower.finish());
        desk.until_state(&session, "stopped");
        assert!(desk.items("approval").is_empty());
        assert_has(desk.fails(format!("session resume {session}")), "isn't shared");
        until_agents(&guest, 0);
        assert!(guest.list("session list").is_empty());
        laptop.ok(share);
    }

    // With its host off, the other device still gives out history, until it is told not to.
    until_agents(&guest, 1);
    let session = text(&guest.list("session list")[0]["id"]);
    desk.ok("node stop");
    assert_eq!(guest.said(&session, "user"), ["work"]);
    assert_has(laptop.ok("agent set dev --share none"), "when desk is back");
    guest.fails(format!("session log {session}"));
}
