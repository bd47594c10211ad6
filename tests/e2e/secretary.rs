//! The secretary's limits, and what becomes of the items that it is handed.

use serde_json::{Value, json};

use crate::sessions::desk;
use crate::support::{Gate, Machine, Model, Step, assert_has, text, until};

pub const APPROVAL: &str = r#""kind":"approval""#;

pub fn allow_it() -> Step {
    Step::banz("session_answer", json!({"item": "$item", "allow": true}))
}

/// Opens a session that asks to create the file `ran`, and hands that to the secretary.
pub fn hand_an_approval(machine: &Machine, model: &Model) -> (String, String) {
    model.on("make a file", [Step::run("touch ran")]);
    let session = machine.open("make a file");
    let item = machine.item("approval");
    machine.ok(format!("secretary hand {item}"));
    (session, item)
}

pub fn conversation(machine: &Machine) -> String {
    text(&machine.json("secretary status")["session"])
}

/// Waits until the item is back with the person, and gives its note.
pub fn handed_back(machine: &Machine, item: &str) -> String {
    until("the item to come back", || {
        let item = machine.json(format!("inbox show {item}"));
        (item["holder"] == "me").then(|| text(&item["note"]))
    })
}

#[test]
fn it_has_banzs_tools_and_no_others() {
    let model = Model::start();
    let desk = desk(&model);
    desk.write(".claude/settings.json", json!({"permissions": {"allow": ["Bash"]}}).to_string());
    desk.ok("secretary enable --level act-for-me");
    let escape = format!("touch {}", desk.path("escaped").display());
    model.on("try", [Step::run(&escape), Step::banz("agent_list", json!({}))]);
    desk.ok("secretary say try");
    desk.settles(&conversation(&desk), "idle");

    let call = model.call_about("try").body;
    let is_ours = |tool: &Value| text(&tool["name"]).starts_with("mcp__banz__");
    assert!(call["tools"].as_array().unwrap().iter().all(is_ours), "{}", call["tools"]);
    assert_has(&call["system"], "secretary");
    assert_has(&desk.said(&conversation(&desk), "result")[1], r#""name":"dev""#);
    assert!(!desk.path("escaped").exists());
    assert_eq!(model.calls().len(), 3);
}

#[test]
fn a_request_that_is_denied_does_nothing_and_the_item_comes_back() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable");
    model.on(APPROVAL, [allow_it()]);
    let (session, item) = hand_an_approval(&desk, &model);
    let request = desk.item("confirm");
    assert_has(&desk.json(format!("inbox show {request}"))["text"], "touch ran");
    assert_has(desk.fails(format!("secretary hand {request}")), "secretary's own");

    model.on("answer it yourself", [Step::banz("session_answer", json!({"item": request, "allow": true}))]);
    desk.ok("secretary say 'answer it yourself'");
    desk.settles(&conversation(&desk), "idle");
    assert_has(desk.said(&conversation(&desk), "result").concat(), "can't answer your own requests");

    desk.ok(format!("inbox deny {request} 'not today'"));
    assert_has(model.call_about("denied your request").prompt, "not today");
    assert_has(handed_back(&desk, &item), "left it to you");
    desk.settles(&session, "waiting");
    assert!(!desk.path("project/ran").exists());
}

#[test]
fn taking_an_item_back_withdraws_the_request_about_it() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable");
    model.on(APPROVAL, [allow_it()]);
    let (_, item) = hand_an_approval(&desk, &model);
    let request = desk.item("confirm");
    assert_eq!(desk.json(format!("secretary take {item}"))["outcome"], "taken");
    desk.fails(format!("inbox allow {request}"));
    desk.until_no_item("confirm");
    assert!(!desk.path("project/ran").exists());

    desk.ok(format!("inbox allow {item}"));
    assert_eq!(desk.json(format!("secretary take {item}"))["outcome"], "too-late");
}

#[test]
fn it_cannot_answer_an_item_that_it_wasnt_handed() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable --level act-for-me");
    model.on("risky", [Step::run("touch ran")]);
    desk.open("risky");
    let kept = desk.item("approval");
    model.on(r#""kind":"reply""#, [Step::banz("session_answer", json!({"item": kept, "allow": true}))]);
    desk.open("harmless");
    let reply = desk.item("reply");
    desk.ok(format!("secretary hand {reply}"));
    handed_back(&desk, &reply);
    assert_has(desk.said(&conversation(&desk), "result").concat(), "isn't with you");
    assert_eq!(desk.item("approval"), kept);
}

#[test]
fn at_autonomous_it_opens_sessions_but_not_with_a_bypass_agent() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("agent create wild --folder . --program claude --mode bypass --yes");
    desk.ok("secretary enable --level autonomous");
    let open = |agent| Step::banz("session_open", json!({"agent": agent, "text": "tidy up"}));
    model.on("get going", [open("dev"), open("wild")]);
    desk.ok("secretary say 'get going'");
    desk.settles(&conversation(&desk), "idle");

    let [session] = &desk.list("session list")[..] else { panic!("expected one session") };
    assert_eq!(desk.log(&text(&session["id"]))[0]["from"], "secretary");
    assert_eq!(desk.items("confirm")[0]["title"], "Open a session with wild@desk: tidy up");
}

#[test]
fn hand_off_profiles_keep_suggest_or_hand() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable");
    assert_has(desk.fails("secretary profiles use eager"), "manual, chat, waiting");
    model.on("make a file", [Step::run("touch ran")]);
    model.on(APPROVAL, [Step::SayAround("Hm", Gate::default(), "")]);
    for (profile, expected) in
        [("manual", json!(["me", false])), ("chat", json!(["me", true])), ("waiting", json!(["secretary", false]))]
    {
        desk.ok(format!("secretary profiles use {profile}"));
        let session = desk.open("make a file");
        desk.settles(&session, "waiting");
        let item = desk.items("approval").into_iter().find(|item| item["session"] == session).unwrap();
        assert_eq!(json!([item["holder"], item["suggested"]]), expected);
    }
    desk.ok("secretary disable");
    assert_eq!(desk.items("approval").iter().map(|item| &item["holder"]).collect::<Vec<_>>(), ["me"; 3]);
}

#[test]
fn an_endless_exchange_with_a_session_is_ended() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable --level act-for-me");
    let session = desk.open("begin");
    desk.settles(&session, "idle");
    model.on(r#""kind":"reply""#, [Step::banz("session_send", json!({"session": session, "text": "again"}))]);
    desk.ok("secretary profiles use waiting");
    desk.ok(format!("secretary hand {}", desk.item("reply")));
    let is_back = |item: &Value| item["note"].as_str().is_some_and(|note| note.contains("as far as it may"));
    until("the exchange to end", || desk.items("reply").iter().any(is_back).then_some(()));
    assert_eq!(desk.said(&session, "user").len(), 1 + 8);
}

#[test]
fn when_its_turn_fails_the_item_comes_back_and_the_person_is_told() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable --level act-for-me");
    model.on(APPROVAL, [Step::Fail(400, "no credit")]);
    let (_, item) = hand_an_approval(&desk, &model);
    assert_has(handed_back(&desk, &item), "turn failed");
    assert_has(&desk.items("error")[0]["title"], "no credit");
    assert_has(&desk.json("secretary status")["error"], "no credit");
}

#[test]
fn an_item_that_it_had_begun_when_killed_comes_back_as_possibly_handled() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable");
    model.on(r#""kind":"reply""#, [Step::SayAround("Hm", Gate::default(), "")]);
    desk.open("hello");
    let item = desk.item("reply");
    desk.ok(format!("secretary hand {item}"));
    model.call_about(&item);
    desk.kill();
    desk.start();
    assert_has(handed_back(&desk, &item), "possibly handled");
    assert_eq!(model.calls().len(), 2);
}

#[test]
fn it_cannot_keep_itself_busy_by_opening_sessions() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable --level autonomous");
    desk.ok("secretary profiles use waiting");
    model.on(r#""kind":"reply""#, [Step::banz("session_open", json!({"agent": "dev", "text": "again"}))]);
    desk.open("begin");
    until("both replies", || {
        (desk.items("reply").iter().filter(|item| item["holder"] == "me").count() == 2).then_some(())
    });
    assert_eq!((desk.list("session list").len(), &desk.json("secretary status")["holding"]), (2, &0.into()));
}

#[test]
fn once_the_person_has_dealt_with_its_item_what_it_was_about_to_do_asks() {
    let model = Model::start();
    let desk = desk(&model);
    desk.ok("secretary enable --level act-for-me");
    let session = desk.open("begin");
    let (item, gate) = (desk.item("reply"), Gate::default());
    let send = Step::banz("session_send", json!({"session": session, "text": "stale"}));
    model.on(r#""kind":"reply""#, [Step::After(gate.clone(), Box::new(send))]);
    desk.ok(format!("secretary hand {item}"));
    model.call_about(&item);
    desk.converse(&session, "mine");
    gate.open();

    let mut open = desk.terminal("secretary open");
    open.expect("stale)?\n[y]");
    open.type_line("n");
    desk.until_no_item("confirm");
    assert_eq!(desk.said(&session, "user"), ["begin", "mine"]);
}
