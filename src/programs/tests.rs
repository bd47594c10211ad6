use itertools::Itertools;
use serde_json::{Value, json};

use super::replay::replay;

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
    for odd in [json!(7), json!("text"), json!([[]]), json!(null), json!({"update": 7, "toolCall": [], "item": ""})] {
        replay(frames(&odd).iter().join("\n").as_bytes(), scratch.path());
    }
}
