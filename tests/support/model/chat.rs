//! OpenAI's Chat Completions API, which Kimi Code speaks.

use serde_json::{Value, json};

use super::{Reply, Stream, unique};

pub fn stream(reply: Reply, body: &Value) -> Stream {
    let id = unique("chat");
    let chunk = |delta: Value, finish: Option<&str>| {
        let usage = finish.map(|_| json!({"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}));
        let choices = [json!({"index": 0, "delta": delta, "finish_reason": finish})];
        let chunk = json!({"id": id, "object": "chat.completion.chunk", "model": body["model"], "choices": choices, "usage": usage});
        format!("data: {chunk}\n\n")
    };
    let (first, last, finish) = match reply {
        Reply::Text(first, second) => {
            (json!({"role": "assistant", "content": first}), json!({"content": second}), "stop")
        }
        Reply::Thought(text) => {
            (json!({"role": "assistant", "reasoning_content": text}), json!({"content": "ok"}), "stop")
        }
        Reply::Call(name, input) => {
            let function = json!({"name": name, "arguments": input.to_string()});
            let call = json!({"index": 0, "id": unique("call"), "type": "function", "function": function});
            (json!({"role": "assistant", "tool_calls": [call]}), json!({}), "tool_calls")
        }
    };
    Stream { head: chunk(first, None), tail: chunk(last, None) + &chunk(json!({}), Some(finish)) + "data: [DONE]\n\n" }
}
