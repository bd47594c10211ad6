//! Notifications.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Gate, Machine, Model, Step, assert_has, until};

/// The next request's body, with its connection, which has had no answer.
fn next(hook: &TcpListener) -> (Value, std::net::TcpStream) {
    let (stream, _) = until("the webhook's call", || hook.accept().ok());
    stream.set_nonblocking(false).and(stream.set_read_timeout(Some(Duration::from_secs(60)))).unwrap();
    let mut request = BufReader::new(stream);
    let head: Vec<_> = request.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap().parse().unwrap();
    (serde_json::from_reader(request.by_ref().take(length)).unwrap(), request.into_inner())
}

#[test]
fn each_item_for_the_person_gives_one_hint_also_after_a_webhook_has_hung() {
    let (model, hook) = (Model::start(), TcpListener::bind("127.0.0.1:0").unwrap());
    hook.set_nonblocking(true).unwrap();
    let mut desk = Machine::new("desk", &model);
    // No desktop is at hand, so this stands in for its command.
    desk.write_program("notify-send", r#"echo "$@" >> ~/shown"#);
    let path = desk.env.iter().find(|(name, _)| *name == "PATH").unwrap().1.clone();
    desk.env.extend([
        ("PATH", format!("{}:{path}", desk.path("").display())),
        ("DBUS_SESSION_BUS_ADDRESS", "disabled:".into()),
        ("ALL_PROXY", "http://127.0.0.1:1".into()),
        ("NO_PROXY", "127.0.0.1".into()),
    ]);
    let webhook = format!("http://localhost:{}/SECRET", hook.local_addr().unwrap().port());
    desk.write(".banz/config.toml", format!("[notifications]\nwebhook = '{webhook}'\nkinds = ['approval', 'error']"));
    desk.start();
    desk.create_agent("");
    model.on("work", [Step::run("touch PRIVATE")]);
    let first = desk.open("work");
    let (body, _hanging) = next(&hook);
    assert_eq!(
        body,
        json!({"text": "dev asks for approval", "kind": "approval", "item": desk.item("approval"), "session": first})
    );

    // Of another kind, on screen, and with the secretary.
    desk.settles(&desk.open("reply"), "idle");
    let watched = desk.open("hello");
    let screen = desk.terminal(format!("session log {watched} --follow"));
    screen.expect("ok\n");
    desk.ok(format!("session send {watched} work"));
    desk.settles(&watched, "waiting");
    desk.ok("secretary enable");
    desk.ok("secretary profiles use waiting");
    let gate = Gate::default();
    model.on("[banz] An item", [Step::After(gate.clone(), Step::say("not mine").into())]);
    let handed = desk.open("work");
    model.call_about("[banz] An item");
    until("the log line", || desk.read(".banz/node.log").contains("webhook").then_some(()));
    assert!(hook.accept().is_err());

    // Or after a minute it would give one.
    desk.ok(format!("session interrupt {watched}"));
    gate.open();
    let (body, mut answered) = next(&hook);
    answered.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").unwrap();
    assert_eq!(body["session"], handed);
    assert_eq!(desk.read("shown"), "--app-name=banz -- dev asks for approval\n".repeat(2));
    assert!(!desk.read(".banz/node.log").contains("SECRET"));
    desk.write(".banz/config.toml", "notifications.webhook = 'example'");
    assert_has(desk.fails("config check"), "https://");
}
