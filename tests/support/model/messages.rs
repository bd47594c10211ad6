//! Anthropic's Messages API, which Claude Code and dsh speak.

use serde_json::{Value, json};

use super::{Reply, Stream, event, unique};

pub fn stream(reply: Reply, body: &Value) -> Stream {
    let delta = |delta: Value| event("content_block_delta", json!({"index": 0, "delta": delta}));
    let words =
        |text: &str| text.split_inclusive(' ').map(|word| delta(json!({"type": "text_delta", "text": word}))).collect();
    let (block, before, after, stop_reason): (_, String, String, _) = match reply {
        Reply::Text(first, second) => (json!({"type": "text", "text": ""}), words(&first), words(&second), "end_turn"),
        Reply::Thought(text) => (
            json!({"type": "thinking", "thinking": "", "signature": ""}),
            delta(json!({"type": "thinking_delta", "thinking": text})),
            delta(json!({"type": "signature_delta", "signature": "c2lnbmVk"})),
            "end_turn",
        ),
        Reply::Call(name, input) => (
            json!({"type": "tool_use", "id": unique("toolu"), "name": name, "input": {}}),
            delta(json!({"type": "input_json_delta", "partial_json": input.to_string()})),
            String::new(),
            "tool_use",
        ),
    };
    let usage = json!({"input_tokens": 100, "output_tokens": 10});
    let message = json!({
        "id": unique("msg"), "type": "message", "role": "assistant", "model": body["model"], "content": [], "usage": usage,
    });
    let text_after_thought = [
        event("content_block_start", json!({"index": 1, "content_block": {"type": "text", "text": ""}})),
        event("content_block_delta", json!({"index": 1, "delta": {"type": "text_delta", "text": "ok"}})),
        event("content_block_stop", json!({"index": 1})),
    ];
    let more = if block["type"] == "thinking" { text_after_thought.concat() } else { String::new() };
    Stream {
        head: event("message_start", json!({"message": message}))
            + &event("content_block_start", json!({"index": 0, "content_block": block}))
            + &before,
        tail: after
            + &event("content_block_stop", json!({"index": 0}))
            + &more
            + &event("message_delta", json!({"delta": {"stop_reason": stop_reason}, "usage": usage}))
            + &event("message_stop", json!({})),
    }
}
