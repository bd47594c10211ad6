use std::process::Command;

use serde_json::{Value, json};

use super::driver::{Driver, Output};
use super::{Launch, acp, claude, codex};
use crate::model::agent::Engine;
use crate::model::id::SessionId;

const METHODS: &str = "session/update session/request_permission elicitation/create _banz/gate _banz/questions \
    _banz/compacted _banz/steered _banz/surveyed item/started item/completed turn/started turn/completed \
    thread/tokenUsage/updated item/tool/requestUserInput item/commandExecution/requestApproval";

/// Every kind of frame that banz reads, with `odd` where an object belongs.
fn frames(odd: &Value) -> Vec<Value> {
    let replies = (1..10).map(|id| json!({"id": id, "result": odd}));
    let calls = METHODS
        .split_whitespace()
        .flat_map(|method| [None, Some(0)].map(|id| json!({"id": id, "method": method, "params": odd})));
    let kinds = ["assistant", "user", "stream_event", "system", "result", "control_request", "control_response"];
    let typed = kinds.map(|kind| json!({"type": kind, "message": odd, "event": odd, "request": odd, "response": odd}));
    replies.chain(calls).chain(typed).collect()
}

#[test]
fn no_frame_of_the_wrong_shape_makes_a_dialect_panic() {
    let scratch = tempfile::tempdir().unwrap();
    let drivers: [&dyn Driver; 4] = [&claude::Claude, &codex::Codex::new(), &acp::Dsh, &acp::Kimi];
    for odd in [json!(7), json!("text"), json!([[]]), json!(null), json!({"update": 7, "toolCall": [], "item": ""})] {
        for (driver, surveys) in drivers.iter().flat_map(|driver| [(driver, false), (driver, true)]) {
            let launch =
                Launch { surveys, ..Launch::plain(SessionId::derive(&[]), Engine::default(), scratch.path().into()) };
            let mut dialect = driver.prepare(&mut Command::new("true"), launch, None, scratch.path()).unwrap().dialect;
            let mut out = Output::default();
            dialect.open(&mut out);
            frames(&odd).iter().for_each(|frame| dialect.hear(frame.to_string().as_bytes(), &mut out));
            assert!(out.stdin.ends_with(b"\n"));
        }
    }
}
