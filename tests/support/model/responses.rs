//! OpenAI's Responses API, which Codex speaks.

use serde_json::{Value, json};

use super::{Reply, Stream, event, unique};

pub fn stream(reply: Reply, _: &Value) -> Stream {
    let (response, id) = (unique("resp"), unique("item"));
    let delta = |text: &str| {
        event(
            "response.output_text.delta",
            json!({"item_id": id, "output_index": 0, "content_index": 0, "delta": text}),
        )
    };
    let (mut item, before, after) = match reply {
        Reply::Text(first, second) => {
            let content = [json!({"type": "output_text", "text": format!("{first}{second}")})];
            (json!({"type": "message", "role": "assistant", "content": content}), delta(&first), delta(&second))
        }
        Reply::Thought(text) => (
            json!({"type": "reasoning", "summary": [{"type": "summary_text", "text": text}]}),
            event("response.reasoning_summary_text.delta", json!({"item_id": id, "summary_index": 0, "delta": text})),
            String::new(),
        ),
        // A tool that takes free text, rather than JSON.
        Reply::Call(name, Value::String(input)) => (
            json!({"type": "custom_tool_call", "call_id": unique("call"), "name": name, "input": input}),
            "".into(),
            "".into(),
        ),
        Reply::Call(name, input) => {
            let call = json!({"type": "function_call", "call_id": unique("call"), "name": name, "arguments": input.to_string()});
            (call, String::new(), String::new())
        }
    };
    item["id"] = id.into();
    let mut opening = item.clone();
    (opening["content"], opening["summary"]) = (json!([]), json!([]));
    let usage = json!({"input_tokens": 100, "output_tokens": 10, "total_tokens": 110});
    Stream {
        head: event("response.created", json!({"response": {"id": response}}))
            + &event("response.output_item.added", json!({"output_index": 0, "item": opening}))
            + &before,
        tail: after
            + &event("response.output_item.done", json!({"output_index": 0, "item": item}))
            + &event("response.completed", json!({"response": {"id": response, "usage": usage}})),
    }
}
