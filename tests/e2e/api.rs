//! HTTP and the WebSocket.

use std::net::TcpStream;

use serde_json::{Value, json};
use tungstenite::WebSocket;
use uuid::Uuid;

use crate::sessions::desk;
use crate::support::{Machine, Model, PATIENCE, Step, pair, text};

pub struct Api {
    address: String,
    token: String,
}

impl Api {
    pub fn of(machine: &Machine) -> Self {
        let url = text(&machine.json("node status")["web_url"]);
        let (address, token) = url.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { address: address.into(), token: token.into() }
    }

    fn post(&self, method: &str, headers: &[(&str, &str)], params: &str) -> (u16, Value) {
        let agent: ureq::Agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let request = agent.post(format!("http://{}/api/{method}", self.address));
        let mut response =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value)).send(params).unwrap();
        (response.status().as_u16(), response.body_mut().read_to_string().unwrap().parse().unwrap())
    }

    pub fn call(&self, id: Uuid, method: &str, params: &Value) -> (u16, Value) {
        let headers = [("authorization", &*format!("Bearer {}", self.token)), ("idempotency-key", &id.to_string())];
        self.post(method, &headers, &params.to_string())
    }

    fn socket(&self, token: &str) -> Option<WebSocket<TcpStream>> {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Some(tungstenite::client(format!("ws://{}/api/socket?token={token}", self.address), stream).ok()?.0)
    }
}

fn send(socket: &mut WebSocket<TcpStream>, method: &str, params: Value) {
    socket.send(json!({"id": Uuid::new_v4(), "method": method, "params": params}).to_string().into()).unwrap();
}

fn receive(socket: &mut WebSocket<TcpStream>) -> Value {
    socket.read().unwrap().to_text().unwrap().parse().unwrap()
}

/// The lines that come, up to the first of this kind.
fn lines_until(socket: &mut WebSocket<TcpStream>, kind: &str) -> Vec<Value> {
    let mut lines: Vec<Value> = Vec::new();
    while !lines.iter().any(|line| line["kind"] == kind) {
        let frame = receive(socket);
        assert_eq!(frame["error"], Value::Null);
        lines.extend(
            frame["updates"].as_array().into_iter().flatten().filter(|update| update["type"] == "line").cloned(),
        );
    }
    lines
}

#[test]
fn a_request_needs_the_token_and_our_own_host_and_origin() {
    let desk = Machine::started("desk", &Model::start());
    let api = Api::of(&desk);
    let (bearer, origin) = (format!("Bearer {}", api.token), format!("http://{}", api.address));
    let token = ("authorization", &*bearer);
    for (headers, status) in [
        (&[token][..], 200),
        (&[token, ("origin", &origin)], 200),
        (&[], 401),
        (&[("authorization", "Bearer wrong")], 401),
        (&[token, ("origin", "http://example.test")], 403),
        (&[token, ("origin", "null")], 403),
        (&[token, ("host", "example.test")], 403),
    ] {
        assert_eq!(api.post("node_list", headers, "").0, status, "{headers:?}");
    }
    assert!(api.socket("wrong").is_none());
}

#[test]
fn a_bad_request_is_explained_and_the_connection_goes_on() {
    let desk = Machine::started("desk", &Model::start());
    let api = Api::of(&desk);
    let code = |method, params| {
        let (status, reply) = api.call(Uuid::new_v4(), method, &params);
        (status, text(&reply["error"]["code"]))
    };
    assert_eq!(code("fly", json!({})), (400, "no-such-method".into()));
    assert_eq!(code("session_show", json!({"sesion": "x"})), (400, "bad-request".into()));
    assert_eq!(code("session_show", json!({"session": ""})), (404, "no-such-session".into()));

    let mut socket = api.socket(&api.token).unwrap();
    socket.send("{not json".into()).unwrap();
    assert_eq!(receive(&mut socket)["error"]["code"], "bad-request");
    send(&mut socket, "node_status", json!({}));
    assert_eq!(receive(&mut socket)["result"]["name"], "desk");
}

#[test]
fn a_request_that_is_sent_again_takes_effect_once_through_any_device_and_after_a_kill() {
    let model = Model::start();
    let (desk, laptop) = pair(&model);
    desk.create_agent("");
    model.on("second", [Step::run("echo ran >> marks")]);
    let key = Uuid::new_v4();
    let everywhere = |method, params: Value| {
        [&desk, &desk, &laptop].map(|machine| {
            let (status, reply) = Api::of(machine).call(key, method, &params);
            assert_eq!(status, 200, "{reply}");
            reply
        })
    };
    let conversation = || {
        let session = text(&everywhere("session_new", json!({"agent": "dev", "text": "first"}))[2]["id"]);
        everywhere("session_send", json!({"session": session, "text": "second"}));
        session
    };
    let session = conversation();
    let answer = json!({"item": laptop.item("approval"), "answer": "allow"});
    everywhere("inbox_answer", answer.clone());
    desk.settles(&session, "idle");

    desk.kill();
    desk.start();
    desk.until_online(&laptop, true);
    assert_eq!(conversation(), session);
    everywhere("inbox_answer", answer);
    desk.settles(&session, "stopped");
    assert_eq!(laptop.said(&session, "user"), ["first", "second"]);
    assert_eq!((laptop.list("session list").len(), laptop.list("inbox list").len()), (1, 1));
    assert_eq!((model.calls().len(), desk.read("project/marks")), (3, "ran\n".into()));
}

#[test]
fn a_follower_that_reconnects_gets_each_line_once() {
    let model = Model::start();
    let desk = desk(&model);
    let api = Api::of(&desk);
    model.on("go", [Step::run("touch ran")]);
    let session = desk.open("go");

    let mut socket = api.socket(&api.token).unwrap();
    send(&mut socket, "session_follow", json!({"session": session}));
    let mut lines = lines_until(&mut socket, "approval");
    send(
        &mut socket,
        "session_answer",
        json!({"session": session, "item": lines.last().unwrap()["item"], "answer": "allow"}),
    );
    lines.extend(lines_until(&mut socket, "notice"));
    lines.truncate(4);
    drop(socket);

    desk.settles(&session, "idle");
    let mut socket = api.socket(&api.token).unwrap();
    send(&mut socket, "session_follow", json!({"session": session, "from": lines.len()}));
    lines.extend(lines_until(&mut socket, "assistant"));
    lines.iter_mut().for_each(|line| drop(line.as_object_mut().unwrap().remove("type")));
    assert_eq!(lines, desk.log(&session));
}
