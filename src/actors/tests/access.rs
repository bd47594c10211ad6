//! Every request, from everyone who isn't the person.

use serde_json::{Value, json};

use super::{Node, run};
use crate::locale::{Language, Result};
use crate::model::access::Caller;
use crate::model::id::{ContactId, RequestId};
use crate::model::people::sharing::{Excerpt, Refusal};
use crate::model::request::{Call, Request};
use crate::net::wire::{Approach, Calling, Errand, Purpose};
use crate::net::{Peer, Rebuff};
use crate::phrase;

/// Each request with its parameters, and whether a guest may make it of what is shared with them.
const REQUESTS: &[(&str, &str, bool)] = &[
    ("node_status", "{}", false),
    ("node_list", "{}", false),
    ("node_invite", "{}", false),
    ("node_join", r#"{"code": "1110-ABCD-EFGH"}"#, false),
    ("node_rename", r#"{"name": "x"}"#, false),
    ("node_remove", r#"{"device": "x", "confirmed": true}"#, false),
    ("node_history", "{}", false),
    ("node_web_invite", "{}", false),
    ("node_web_list", "{}", false),
    ("node_web_revoke", r#"{"browser": "x"}"#, false),
    ("account_name", r#"{"name": "x"}"#, false),
    ("pending_list", "{}", false),
    ("pending_keep", r#"{"edit": "x"}"#, false),
    ("pending_drop", r#"{"edit": "x"}"#, false),
    ("node_backup", r#"{"path": "/nowhere/x"}"#, false),
    ("node_stop", "{}", false),
    ("node_migrate", "{}", false),
    ("contact_invite", "{}", false),
    ("contact_add", r#"{"code": "1110-ABCD-EFGH"}"#, false),
    ("contact_list", "{}", false),
    ("contact_rename", r#"{"contact": "guest", "name": "x"}"#, false),
    ("contact_remove", r#"{"contact": "guest", "confirmed": true}"#, false),
    ("org_create", r#"{"name": "x"}"#, false),
    ("org_set", r#"{"org": "x"}"#, false),
    ("org_list", "{}", false),
    ("org_delete", r#"{"org": "x", "confirmed": true}"#, false),
    ("chat_send", r#"{"to": "guest", "text": "x"}"#, false),
    ("chat_log", r#"{"with": "guest"}"#, false),
    ("chat_read", r#"{"with": "guest"}"#, false),
    ("program_list", "{}", false),
    ("program_offer", r#"{"program": "claude"}"#, false),
    ("folder_list", "{}", false),
    ("profile_create", r#"{"profile": {"name": "x", "program": "claude", "base_url": "http://x", "key": "x"}}"#, false),
    ("profile_set", r#"{"name": "x"}"#, false),
    ("profile_copy", r#"{"name": "x", "to": "y"}"#, false),
    ("profile_list", "{}", false),
    ("profile_delete", r#"{"name": "x", "confirmed": true}"#, false),
    ("agent_create", r#"{"edit": {"name": "x", "folder": "/"}}"#, false),
    ("agent_set", r#"{"agent": $agent, "edit": {"name": "x"}}"#, false),
    ("agent_delete", r#"{"agent": $agent, "confirmed": true}"#, false),
    ("agent_show", r#"{"agent": $agent}"#, false),
    ("agent_skills", r#"{"agent": $agent}"#, false),
    ("agent_list", "{}", false),
    ("agent_default", r#"{"folder": "/"}"#, false),
    ("session_new", r#"{"agent": $agent}"#, true),
    ("session_send", r#"{"session": $session, "text": "/mode bypass", "confirmed": true}"#, true),
    ("attachment_put", r#"{"session": $session, "name": "x", "base64": ""}"#, false),
    ("attachment_get", r#"{"session": $session, "attachment": $item}"#, false),
    ("session_palette", r#"{"session": $session}"#, false),
    ("session_goal", r#"{"session": $session, "change": "pause"}"#, false),
    ("session_unqueue", r#"{"session": $session}"#, false),
    ("session_move", r#"{"session": $session, "to": "x"}"#, false),
    ("session_delete", r#"{"session": $session, "confirmed": true}"#, false),
    ("session_file", r#"{"session": $session, "edit": {"title": "x"}}"#, false),
    ("session_compact", r#"{"session": $session}"#, false),
    ("session_fork", r#"{"session": $session}"#, false),
    ("session_clear", r#"{"session": $session, "confirmed": true}"#, false),
    ("session_answer", r#"{"session": $session, "item": $item, "answer": "allow"}"#, true),
    ("session_set", r#"{"session": $session, "mode": "bypass", "confirmed": true}"#, false),
    ("session_interrupt", r#"{"session": $session}"#, true),
    ("session_stop", r#"{"session": $session}"#, true),
    ("session_resume", r#"{"session": $session}"#, false),
    ("session_carry_on", r#"{"session": $session, "on": true}"#, false),
    ("session_wait", r#"{"session": $session}"#, false),
    ("session_show", r#"{"session": $session}"#, false),
    ("session_list", "{}", false),
    ("session_log", r#"{"session": $session}"#, true),
    ("session_importable", r#"{"agent": $agent}"#, false),
    ("session_import", r#"{"agent": $agent, "conversation": "x"}"#, false),
    ("session_diff", r#"{"session": $session}"#, false),
    ("session_read", r#"{"session": $session}"#, false),
    ("inbox_list", "{}", false),
    ("inbox_show", r#"{"item": $item}"#, false),
    ("inbox_answer", r#"{"item": $item, "answer": "allow"}"#, false),
    ("inbox_done", r#"{"item": $item}"#, false),
    ("inbox_return", r#"{"item": $item, "note": "x"}"#, false),
    ("memory_note", r#"{"text": "x", "session": $session}"#, false),
    ("memory_list", r#"{"session": $session}"#, false),
    ("memory_edit", r#"{"memory": "x"}"#, false),
    ("memory_accept", r#"{"memory": "x"}"#, false),
    ("memory_delete", r#"{"memory": "x", "confirmed": true}"#, false),
    ("workflow_list", "{}", false),
    ("workflow_show", r#"{"name": "x"}"#, false),
    ("workflow_save", r#"{"name": "x", "text": ""}"#, false),
    ("workflow_draft", r#"{"name": "x", "text": ""}"#, false),
    ("workflow_publish", r#"{"name": "x"}"#, false),
    ("workflow_delete", r#"{"name": "x", "confirmed": true}"#, false),
    ("workflow_run", r#"{"name": "x"}"#, false),
    ("workflow_runs", "{}", false),
    ("workflow_status", r#"{"run": "x"}"#, false),
    ("workflow_cancel", r#"{"run": "x"}"#, false),
    ("notifications_show", "{}", false),
    ("notifications_set", "{}", false),
    ("doctor", "{}", false),
    ("usage", "{}", false),
    ("search", r#"{"text": "x"}"#, false),
    ("secretary_enable", "{}", false),
    ("secretary_set", r#"{"level": "act-for-me"}"#, false),
    ("secretary_disable", "{}", false),
    ("secretary_status", "{}", false),
    ("secretary_say", r#"{"text": "x"}"#, false),
    ("secretary_open", "{}", false),
    ("secretary_rotate", r#"{"confirmed": true}"#, false),
    ("secretary_restart", "{}", false),
    ("secretary_stop", "{}", false),
    ("secretary_recap", "{}", false),
    ("secretary_hand", r#"{"item": $item}"#, false),
    ("secretary_take", r#"{"item": $item}"#, false),
    ("secretary_follow", r#"{"session": $session}"#, false),
    ("secretary_unfollow", r#"{"session": $session}"#, false),
    ("secretary_board", "{}", false),
    ("secretary_ledger", "{}", false),
    ("handoff_list", "{}", false),
    ("handoff_show", r#"{"name": "chat"}"#, false),
    ("handoff_save", r#"{"name": "x", "rules": ""}"#, false),
    ("handoff_draft", r#"{"name": "x", "rules": ""}"#, false),
    ("handoff_copy", r#"{"name": "chat", "to": "x"}"#, false),
    ("handoff_delete", r#"{"name": "x", "confirmed": true}"#, false),
    ("handoff_explain", "{}", false),
    ("handoff_try", "{}", false),
];

fn call(caller: Caller, method: &str, params: &str, [agent, session, item]: &[Value; 3]) -> Call {
    let filled = [("$agent", agent), ("$session", session), ("$item", item)]
        .iter()
        .fold(params.to_owned(), |params, (name, id)| params.replace(name, &id.to_string()));
    let request = Request::parse(method, &filled).unwrap();
    Call { id: RequestId(uuid::Uuid::new_v4()), caller, language: Language::English, request }
}

async fn line(from: &Node, contact: ContactId) -> Peer {
    let known = from.host.store.read(|view| view.contact(contact)).unwrap();
    loop {
        if let Ok(mut lines) = from.host.reach_contact(&known).await
            && let peer = lines.remove(0)
            // Of two that were dialled at once, one is about to give way.
            && let Ok(mut channel) = peer.open(&()).await
            && channel.receive::<Result<(), Refusal>>().await.is_ok()
        {
            return peer;
        }
    }
}

#[test]
fn the_table_has_every_request() {
    assert_eq!(Vec::from_iter(REQUESTS.iter().map(|(method, ..)| *method)), Request::METHODS);
}

#[test]
fn contacts_guests_removed_devices_and_strangers_get_nothing_that_was_not_shared() {
    run(async {
        let [owner, contact, guest, removed, stranger] =
            [Node::boot().await, Node::boot().await, Node::boot().await, Node::boot().await, Node::boot().await];
        let (contact_id, guest_id) = (owner.meet(&contact, "contact").await, owner.meet(&guest, "guest").await);
        removed.join(&owner).await;
        owner.call("node_remove", json!({"device": removed.host.me, "confirmed": true})).await;
        let waiting = async |session| owner.call("session_wait", json!({"session": session})).await["asks"][0].take();
        let session = json!(owner.waiting_session().await);
        let private = [json!(owner.agent().await), session.clone(), waiting(session).await];
        let edit = json!({"name": "shared", "folder": "/", "scope": ["guest"]});
        let agent = owner.call("agent_create", json!({"edit": edit})).await["id"].take();
        while guest.call("agent_list", json!({})).await[0].is_null() {
            tokio::task::yield_now().await;
        }
        let session = guest.call("session_new", json!({"agent": "shared", "text": "go"})).await["id"].take();
        let shared = [agent, session.clone(), waiting(session).await];
        let absent = [(); 3].map(|()| json!(uuid::Uuid::new_v4()));
        let lines = [line(&contact, contact_id).await, line(&guest, guest_id).await];
        let state = async || [owner.call("session_list", json!({})).await, owner.call("agent_list", json!({})).await];
        let before = state().await;

        for &(method, params, is_for_guests) in REQUESTS {
            // At the door, the refusal is the same whether or not there is such a thing.
            let closed = [(contact_id, &private), (contact_id, &shared), (guest_id, &private), (guest_id, &absent)];
            for (who, target) in closed.into_iter().chain((!is_for_guests).then_some((guest_id, &shared))) {
                let outcome = owner.host.call(call(Caller::Guest(who), method, params, target)).await;
                assert_eq!(outcome, Err(phrase!("not-shared")), "{method}");
            }
            // On the wire, each tries to pass for one of the person's own devices.
            let errand = Errand::Call(call(Caller::Person, method, params, &private).into());
            let purpose = Purpose::Errand(stranger.host.causal(errand).unwrap());
            for peer in &lines {
                let reply = peer.open(&purpose).await.unwrap().receive().await;
                assert_eq!(reply, Ok(Err::<(), _>(Refusal::Unreadable)), "{method}");
            }
            let outsiders = [&contact, &guest, &stranger].map(|node| (node, Rebuff::Stranger));
            for (node, rebuff) in outsiders.into_iter().chain([(&removed, Rebuff::Removed)]) {
                let exchange = async {
                    let peer = node.host.network.dial(owner.host.me, None, &[owner.host.network.address]).await?;
                    peer.open(&purpose).await?.receive::<serde::de::IgnoredAny>().await
                };
                assert_eq!(exchange.await, Err(rebuff.fault()), "{method}");
            }
        }

        // Nor does it help to know another's contact id, or their session's.
        for node in [&contact, &removed, &stranger] {
            let calling = Calling { contact: guest_id, card: node.host.introduction().await.unwrap().card };
            let dialled = node.host.network.dial(owner.host.me, Some(calling), &[owner.host.network.address]).await;
            assert_eq!(dialled.err(), Some(Rebuff::Stranger.fault()));
        }
        for (peer, [_, session, _]) in lines.iter().zip([&shared, &private]) {
            let session = serde_json::from_value(session.clone()).unwrap();
            let excerpt = Excerpt { session, from: None, before: None, limit: None };
            for approach in [Approach::Read, Approach::Follow].map(|it| it(excerpt.clone(), Language::English)) {
                assert_eq!(peer.open(&approach).await.unwrap().receive().await, Ok(Err::<(), _>(Refusal::NotShared)));
            }
            for purpose in [Purpose::Sync, Purpose::Watch, Purpose::Neighbours, Purpose::Relay(owner.host.me)] {
                assert_eq!(peer.open(&purpose).await.unwrap().receive().await, Ok(Err::<(), _>(Refusal::Unreadable)));
            }
        }
        assert_eq!(state().await, before);

        // What a guest may do gives them neither the approval nor a command.
        for &(method, params, _) in REQUESTS.iter().filter(|(.., is_for_guests)| *is_for_guests) {
            let outcome = owner.host.call(call(Caller::Guest(guest_id), method, params, &shared)).await;
            assert_eq!(outcome.err(), (method == "session_answer").then(|| phrase!("not-waiting")), "{method}");
        }
        assert_eq!(owner.call("agent_show", json!({"agent": "shared"})).await["mode"], "ask");
        owner.host.stop().await;
    });
}
