//! Panics, which no request can cause, are planted here in nodes that run in this process.

use std::time::Duration;

use actix::{Context, Handler, Message};
use serde_json::json;
use tempfile::TempDir;

use super::agent::AgentActor;
use super::link::LinkActor;
use super::node::NodeActor;
use super::router::RouterActor;
use super::secretary::SecretaryActor;
use super::session::SessionActor;
use super::supervisor::{RESTARTS_MAX, Supervised};
use super::*;
use crate::home::Home;
use crate::home::config::Config;
use crate::locale::{Language, Result};
use crate::model::access::Caller;
use crate::model::event::{Body, Event, Live};
use crate::model::id::{AgentId, RequestId, SessionId};
use crate::model::line::Update;
use crate::model::request::{Call, Request, SessionFollow};
use crate::model::session::Input;

/// Asks for one approval in each turn, and ends the turn when that is answered.
const PROGRAM: &str = r#"#!/bin/sh
reply() { read request; echo '{"type":"control_response","response":{"subtype":"success","request_id":"'$1'"}}'; }
reply initialize
case "$*" in *--no-session-persistence*) reply get_settings; reply reload_skills ;; esac
while read prompt; do
    echo '{"type":"control_request","request_id":"1","request":{"subtype":"can_use_tool","tool_name":"Bash"}}'
    read answer; echo '{"type":"result"}'
done"#;

struct Panic;

impl Message for Panic {
    type Result = Result<()>;
}

macro_rules! panicking {
    ($($actor:ty),+) => {$(
        impl Handler<Panic> for $actor {
            type Result = Result<()>;

            fn handle(&mut self, _: Panic, _: &mut Context<Self>) -> Result<()> {
                panic!("planted by a test");
            }
        }
    )+};
}

panicking!(NodeActor, RouterActor, AgentActor, SessionActor, SecretaryActor, LinkActor);

struct Node {
    host: Host,
    folder: TempDir,
}

impl Node {
    async fn boot() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut config = Config::default();
        (config.node.listen, config.node.mdns) = ("127.0.0.1:0".parse().unwrap(), false);
        config.programs.claude.0 = folder.path().join("claude");
        // Written by another process: a file that this one holds open for writing can't be run.
        let write = r#"printf %s "$1" > "$0"; chmod +x "$0""#;
        std::process::Command::new("sh")
            .args(["-c", write])
            .arg(&config.programs.claude.0)
            .arg(PROGRAM)
            .status()
            .unwrap();
        let (home, web) = (Home::locate(Some(folder.path().into())).unwrap(), config.node.web.0);
        Self {
            host: Host::boot(Settings { home, config, news: Default::default(), web, token: String::new() })
                .await
                .unwrap(),
            folder,
        }
    }

    async fn call(&self, method: &str, params: serde_json::Value) -> serde_json::Value {
        let request = Request::parse(method, &params.to_string()).unwrap();
        let call =
            Call { id: RequestId(uuid::Uuid::new_v4()), caller: Caller::Person, language: Language::English, request };
        self.host.call(call).await.unwrap().parse().unwrap()
    }

    async fn agent(&self) -> AgentId {
        serde_json::from_value(self.call("agent_default", json!({"folder": self.folder.path()})).await["id"].take())
            .unwrap()
    }

    async fn waiting_session(&self) -> SessionId {
        let mut session = self.call("session_new", json!({"agent": self.agent().await, "text": "go"})).await;
        let session = serde_json::from_value(session["id"].take()).unwrap();
        assert_eq!(self.state(session).await, "waiting");
        session
    }

    async fn state(&self, session: SessionId) -> serde_json::Value {
        self.call("session_wait", json!({"session": session})).await["state"].take()
    }

    async fn allow(&self, session: SessionId) {
        let item = self.call("session_show", json!({"session": session})).await["asks"][0].take();
        self.call("inbox_answer", json!({"item": item, "answer": "allow"})).await;
        assert_eq!(self.state(session).await, "idle");
    }

    async fn crash<A: Supervised + Handler<Panic>>(&self, key: A::Key) {
        assert_eq!(self.host.send::<A, _, _>(key, Panic).await.unwrap_err().key(), "again");
    }
}

fn run(test: impl Future<Output = ()>) {
    actix::System::new().block_on(async { tokio::time::timeout(Duration::from_secs(90), test).await.unwrap() });
}

#[test]
fn a_panic_in_any_other_actor_leaves_sessions_running_and_the_actor_comes_back() {
    run(async {
        let (desk, laptop) = (Node::boot().await, Node::boot().await);
        let session = desk.waiting_session().await;
        desk.call("secretary_enable", json!({})).await;

        desk.crash::<NodeActor>(()).await;
        let code = desk.call("node_invite", json!({})).await["code"].take();
        laptop.call("node_join", json!({"code": code, "address": desk.host.network.address})).await;
        desk.crash::<AgentActor>(desk.agent().await).await;
        desk.crash::<RouterActor>(()).await;
        desk.crash::<SecretaryActor>(()).await;
        desk.crash::<LinkActor>(laptop.host.me).await;
        while !laptop.host.catch_up_with(desk.host.me).await {}

        // The approval that was open all along is answered, by the program that asked.
        laptop.allow(session).await;
        desk.call("secretary_set", json!({"handoff": "chat"})).await;
        desk.waiting_session().await;
        assert_eq!(desk.call("inbox_list", json!({})).await[0]["suggested"], true);
        desk.call("secretary_say", json!({"text": "hello"})).await;
        assert_eq!(desk.host.problems(), []);
        desk.host.stop().await;
    });
}

#[test]
fn a_panic_in_a_session_costs_only_that_sessions_turn() {
    run(async {
        let node = Node::boot().await;
        let (victim, sibling) = (node.waiting_session().await, node.waiting_session().await);
        node.crash::<SessionActor>(victim).await;
        node.call("session_send", json!({"session": victim, "text": "again"})).await;
        assert_eq!(node.state(victim).await, "waiting");
        assert_eq!(node.call("inbox_list", json!({})).await.as_array().unwrap().len(), 2);
        node.allow(victim).await;
        node.allow(sibling).await;
        node.host.stop().await;
    });
}

#[test]
fn a_session_that_keeps_panicking_is_given_up_on_where_the_person_sees_it() {
    run(async {
        let node = Node::boot().await;
        let session = node.waiting_session().await;
        for _ in 0..=RESTARTS_MAX {
            node.crash::<SessionActor>(session).await;
        }
        assert_eq!(node.host.tell(session, Input::Resume).await.unwrap_err().key(), "actor-failed");
        assert_eq!(node.state(session).await, "failed");
        assert_eq!(node.call("inbox_list", json!({})).await[0]["kind"], "error");
        assert_eq!(node.call("node_status", json!({})).await["problems"].as_array().unwrap().len(), 1);
        node.host.stop().await;
    });
}

#[test]
fn a_follower_takes_back_lines_that_were_never_stored_and_a_slow_one_misses_none() {
    run(async {
        let node = Node::boot().await;
        let session = node.waiting_session().await;
        let follow = SessionFollow { session: session.to_string(), from: Some(2), last: None };
        let mut follower = node.host.follow(follow, Language::English).await.unwrap();
        assert!(matches!(follower.next().await.unwrap()[..], [Update::Session(_)]));

        let lost = Event { at: 0, body: Body::Assistant { text: "lost in a crash".into() } };
        node.host.feed.publish(session, false, vec![Live::Event(2, lost.into())]);
        assert!(matches!(follower.next().await.unwrap()[..], [Update::Line(_)]));
        for _ in 0..200 {
            let said = crate::model::session::Report::Said(Body::Assistant { text: "kept".into() });
            node.host.tell(session, Input::Reports(vec![said])).await.unwrap();
        }

        let mut texts = vec![String::from("lost in a crash")];
        while texts != ["kept"; 200] {
            for update in follower.next().await.unwrap() {
                match update {
                    Update::Rewind { seq } => texts.truncate(seq as usize - 2),
                    Update::Line(line) => {
                        assert_eq!(line.seq as usize, texts.len() + 2);
                        texts.push(line.text);
                    }
                    _ => {}
                }
            }
        }
        node.host.stop().await;
    });
}
