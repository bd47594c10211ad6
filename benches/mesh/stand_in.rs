//! In place of Claude Code, which can't be made to stamp its messages or to flood.

use std::io::{BufRead, BufWriter, Write};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

pub const PACE: Duration = Duration::from_millis(10);

pub fn nanoseconds() -> u128 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_nanos()
}

pub fn text(number: u128) -> String {
    format!("<{number}>{}", " The quick brown fox jumps over the lazy dog.".repeat(4))
}

/// A prompt is a verb and a count. `paced` messages hold the time, and those of `approve` how long an approval took.
pub fn run() {
    let (mut input, mut out) = (std::io::stdin().lock().lines(), BufWriter::new(std::io::stdout().lock()));
    let mut next = || input.next().map(|line| line.unwrap().parse::<Value>().unwrap());
    let mut send = |frame: Value, flush: bool| {
        writeln!(out, "{frame}").and_then(|()| if flush { out.flush() } else { Ok(()) }).unwrap()
    };
    let said = |number| json!({"type": "assistant", "message": {"content": [{"type": "text", "text": text(number)}]}});
    while let Some(frame) = next() {
        if frame["type"] != "user" {
            send(
                json!({"type": "control_response", "response": {"subtype": "success", "request_id": frame["request_id"]}}),
                true,
            );
            continue;
        }
        let (verb, count) = frame["message"]["content"][0]["text"].as_str().unwrap().split_once(' ').unwrap();
        for index in 0..count.parse().unwrap() {
            if verb == "flood" {
                send(said(index), false);
                continue;
            }
            std::thread::sleep(PACE);
            let began = nanoseconds();
            if verb == "approve" {
                let request = json!({"subtype": "can_use_tool", "tool_name": "Bash"});
                send(json!({"type": "control_request", "request_id": index.to_string(), "request": request}), true);
                next();
            }
            send(said(if verb == "approve" { nanoseconds() - began } else { began }), true);
        }
        send(json!({"type": "result"}), true);
    }
}
