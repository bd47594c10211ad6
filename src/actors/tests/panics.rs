//! Panics, which no request can cause.

use actix::{Context, Handler, Message};
use serde_json::json;

use super::{Node, run};
use crate::actors::agent::AgentActor;
use crate::actors::link::LinkActor;
use crate::actors::node::NodeActor;
use crate::actors::router::RouterActor;
use crate::actors::secretary::SecretaryActor;
use crate::actors::session::SessionActor;
use crate::actors::supervisor::{RESTARTS_MAX, Supervised};
use crate::locale::{Language, Result};
use crate::model::event::{Body, Event, Live};
use crate::model::line::Update;
use crate::model::request::SessionFollow;
use crate::model::session::Input;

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

impl Node {
    async fn crash<A: Supervised + Handler<Panic>>(&self, key: A::Key) {
        assert_eq!(self.host.send::<A, _, _>(key, Panic).await.unwrap_err().key(), "again");
    }
}

#[test]
fn a_panic_in_any_other_actor_leaves_sessions_running_and_the_actor_comes_back() {
    run(async {
        let (desk, laptop) = (Node::boot().await, Node::boot().await);
        let session = desk.waiting_session().await;
        desk.call("secretary_enable", json!({})).await;

        desk.crash::<NodeActor>(()).await;
        laptop.join(&desk).await;
        desk.crash::<AgentActor>(desk.agent().await).await;
        desk.crash::<RouterActor>(()).await;
        desk.crash::<SecretaryActor>(()).await;
        desk.crash::<LinkActor>(laptop.host.me.into()).await;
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
