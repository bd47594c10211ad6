//! The limits in `docs/limits.md` that a request can meet: each at its edge, and far past it.

use std::io::Write;
use std::os::unix::net::UnixStream;

use serde_json::{Value, json};
use uuid::Uuid;

use crate::api::Api;
use crate::support::{Machine, Model, assert_has, text};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;
const FAR: usize = 8 * MIB;

/// A method, its limit, and its parameters for a size or a number.
type Limit<'a> = (&'a str, usize, &'a dyn Fn(usize) -> Value);

struct Node {
    api: Api,
    session: String,
    desk: Machine,
}

impl Node {
    /// It is killed if it uses more memory or processor time than these. Its program never answers.
    fn capped(model: &Model) -> Self {
        let desk = Machine::new("desk", model);
        desk.write_program("silent", "while read -r line; do :; done");
        let config = "sessions.start_timeout = '1h'\nhttps.listen = '127.0.0.1:0'";
        desk.write(".banz/config.toml", format!("programs.claude = {:?}\n{config}", desk.path("silent")));
        desk.start_through(&["prlimit", &format!("--data={}", 768 * MIB), "--cpu=120"]);
        desk.create_agent("");
        Self { api: Api::of(&desk), session: desk.open("hello"), desk }
    }

    fn ask(&self, method: &str, params: &Value) -> Result<Value, Value> {
        let (status, reply) = self.api.call(Uuid::new_v4(), method, params);
        if status == 200 { Ok(reply) } else { Err(reply) }
    }

    #[track_caller]
    fn refuses(&self, method: &str, params: &Value) {
        let failure = self.ask(method, params).expect_err(method)["error"].take();
        assert!(
            failure["hint"].is_string() && failure.to_string().len() < 20 * KIB,
            "{method}: {:.200}",
            failure.to_string()
        );
    }
}

fn padded(start: &str, bytes: usize) -> String {
    format!("{start}\n#{}", "x".repeat(bytes - start.len() - 2))
}

fn steps(count: usize) -> String {
    (0..count).map(|step| format!("[[step]]\nname = 's{step}'\nagent = 'dev'\nprompt = 'go'\n")).collect()
}

#[test]
fn each_size_is_taken_at_its_limit_and_refused_past_it() {
    let model = Model::start();
    let (node, friend) = (Node::capped(&model), Machine::started("friend", &model));
    friend.meet(&node.desk);
    let (session, x) = (&node.session, |count| "x".repeat(count));
    let agent = |field: &str, count| json!({"agent": "dev", "edit": {field: x(count)}});
    let sizes: [Limit; _] = [
        ("node_rename", 64, &|count| json!({"name": x(count)})),
        ("agent_set", 500, &|count| agent("description", count)),
        ("agent_set", 20_000, &|count| agent("instructions", count)),
        ("session_set", 200, &|count| json!({"session": session, "model": x(count)})),
        ("session_file", 200, &|count| json!({"session": session, "edit": {"title": x(count)}})),
        ("session_send", MIB, &|count| json!({"session": session, "text": x(count)})),
        ("session_goal", 4_000, &|count| json!({"session": session, "change": {"set": {"objective": x(count)}}})),
        ("attachment_put", 255, &|count| json!({"session": session, "name": x(count), "base64": "YQ=="})),
        ("chat_send", 64 * KIB, &|count| json!({"to": "friend", "text": x(count)})),
        ("memory_note", 200, &|count| json!({"title": x(count), "text": "A note."})),
        ("memory_note", 2_000, &|count| json!({"text": x(count)})),
        ("search", 200, &|count| json!({"text": x(count)})),
        ("workflow_save", 64 * KIB, &|count| json!({"name": "long", "text": padded(&steps(1), count)})),
        ("handoff_save", 512 * KIB, &|count| json!({"name": "long", "rules": padded("", count)})),
        ("secretary_set", 20_000, &|count| json!({"instructions": x(count)})),
        (
            "profile_create",
            8_192,
            &|count| json!({"profile": {"name": "p", "program": "claude", "base_url": "http://127.0.0.1:1", "key": x(count)}}),
        ),
    ];
    for (method, limit, params) in sizes {
        [limit + 1, FAR].into_iter().for_each(|count| node.refuses(method, &params(count)));
        assert_eq!(node.ask(method, &params(limit)).err(), None, "{method}");
    }

    let file =
        |bytes| json!({"session": session, "name": "a", "base64": data_encoding::BASE64.encode(&vec![0; bytes])});
    node.refuses("attachment_put", &file(20 * MIB + 1));
    let file = node.ask("attachment_put", &file(20 * MIB)).unwrap()["id"].take();
    let labels = |count| Vec::from_iter((0..count).map(|label| format!("l{label}")));
    let counts: [Limit; _] = [
        ("session_file", 32, &|count| json!({"session": session, "edit": {"add_labels": labels(count)}})),
        ("session_send", 20, &|count| json!({"session": session, "text": "See", "attachments": vec![&file; count]})),
        ("workflow_save", 50, &|count| json!({"name": "many", "text": steps(count)})),
    ];
    for (method, limit, params) in counts {
        [limit + 1, 100_000].into_iter().for_each(|count| node.refuses(method, &params(count)));
        assert_eq!(node.ask(method, &params(limit)).err(), None, "{method}");
    }
}

#[test]
fn each_collection_fills_to_its_limit_and_then_refuses() {
    let model = Model::start();
    let node = Node::capped(&model);
    let session = text(&node.ask("session_new", &json!({"agent": "dev"})).unwrap()["id"]);
    let collections: [Limit; _] = [
        ("session_send", 100, &|_| json!({"session": session, "text": "One more"})),
        ("workflow_save", 200, &|number| json!({"name": format!("w{number}"), "text": steps(1)})),
        ("handoff_save", 100, &|number| json!({"name": format!("h{number}"), "rules": ""})),
    ];
    for (method, limit, params) in collections {
        (0..limit).for_each(|number| assert_eq!(node.ask(method, &params(number)).err(), None, "{method} {number}"));
        (limit..2 * limit).for_each(|number| node.refuses(method, &params(number)));
    }
}

#[test]
fn what_is_nested_or_long_beyond_reason_costs_only_its_own_request() {
    let node = Node::capped(&Model::start());
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    for depth in [200, 20_000] {
        let toml = format!("rule = {}", nested(depth));
        node.refuses("handoff_save", &json!({"name": "deep", "rules": toml}));
        node.refuses("workflow_save", &json!({"name": "deep", "text": toml}));
    }
    let names = [("agent_show", "agent"), ("session_show", "session"), ("inbox_show", "item"), ("chat_log", "with")];
    for (method, field) in names.into_iter().chain([("workflow_show", "name"), ("handoff_show", "name")]) {
        node.refuses(method, &json!({field: "x".repeat(FAR)}));
    }

    let connect = || UnixStream::connect(node.desk.path(".banz/node.sock")).unwrap();
    let answer = |frames: String| {
        let (mut socket, mut line) = (connect(), String::new());
        socket.write_all(frames.as_bytes()).unwrap();
        std::io::BufRead::read_line(&mut std::io::BufReader::new(socket), &mut line).map(|_| line).unwrap()
    };
    let frame =
        |method, params: &str| format!(r#"{{"id":"{}","method":"{method}","params":{params}}}"#, Uuid::new_v4()) + "\n";
    assert_has(answer(frame("search", &format!(r#"{{"text":{}}}"#, nested(MIB)))), "bad-request");
    let wait = json!({"session": node.session}).to_string();
    assert_has(answer((0..257).map(|_| frame("session_wait", &wait)).collect()), "too-many-requests");
    assert_has(
        answer((0..255).map(|_| frame("session_wait", &wait)).chain([frame("node_list", "{}")]).collect()),
        "desk",
    );
    let (mut endless, piece) = (connect(), vec![b'x'; MIB]);
    assert!((32..40).contains(&(0..4096).take_while(|_| endless.write_all(&piece).is_ok()).count()));
    node.desk.ok("node status");
}
