//! Nodes that run in this process, for what no command can bring about.

mod access;
mod misbehaviour;
mod panics;

use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use super::{Host, Settings};
use crate::home::Home;
use crate::home::config::Config;
use crate::locale::Language;
use crate::model::access::Caller;
use crate::model::id::{AgentId, ContactId, RequestId, SessionId};
use crate::model::request::{Call, Request};

/// Asks for one approval in each turn, and ends the turn when that is answered.
const PROGRAM: &str = r#"#!/bin/sh
reply() { read request; echo '{"type":"control_response","response":{"subtype":"success","request_id":"'$1'"}}'; }
reply initialize
case "$*" in *--no-session-persistence*) reply get_settings; reply reload_skills ;; esac
while read prompt; do
    echo '{"type":"control_request","request_id":"1","request":{"subtype":"can_use_tool","tool_name":"Bash"}}'
    read answer; echo '{"type":"result"}'
done"#;

struct Node {
    host: Host,
    folder: TempDir,
}

impl Node {
    async fn boot() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut config = Config::default();
        (config.node.listen, config.node.mdns) = ("127.0.0.1:0".parse().unwrap(), false);
        config.sessions.keep_awake = false;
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

    async fn join(&self, inviter: &Self) {
        let code = inviter.call("node_invite", json!({})).await["code"].take();
        self.call("node_join", json!({"code": code, "address": inviter.host.network.address})).await;
    }

    async fn meet(&self, other: &Self, name: &str) -> ContactId {
        let code = self.call("contact_invite", json!({"name": name})).await["code"].take();
        let mut added = other.call("contact_add", json!({"code": code, "address": self.host.network.address})).await;
        serde_json::from_value(added["id"].take()).unwrap()
    }
}

fn run(test: impl Future<Output = ()>) {
    actix::System::new().block_on(async { tokio::time::timeout(Duration::from_secs(90), test).await.unwrap() });
}
