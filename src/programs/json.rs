//! What programs all say much alike. A missing part reads as empty.

use serde_json::{Value, json};

use crate::model::event::{Answer, Ask, ToolUse};

pub const DECLINED: &str = "The user declined.";

pub fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn each(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text_blocks(texts: impl IntoIterator<Item = String>) -> Value {
    texts.into_iter().map(|text| json!({"type": "text", "text": text})).collect()
}

pub fn tool_use(name: &str, input: Value) -> ToolUse {
    let Value::Object(mut arguments) = input else {
        return ToolUse { tool: name.into(), subject: String::new(), rest: String::new() };
    };
    // With several, a stray one could pass for what the call is about. The title then shows all.
    let mut keys = ["command", "file_path", "notebook_path", "url", "pattern", "path", "query"]
        .into_iter()
        .filter(|key| arguments.get(*key).is_some_and(Value::is_string));
    let key = keys.next().filter(|_| keys.next().is_none());
    let subject = key.and_then(|key| arguments.remove(key)).as_ref().map(text_of).unwrap_or_default().into();
    arguments.retain(|_, value| !value.is_null());
    let rest = if arguments.is_empty() { String::new() } else { Value::Object(arguments).to_string() };
    ToolUse { tool: name.into(), subject, rest }
}

/// From `[{question, options: [{label, description}]}]`: each on a line, with its options below.
pub fn questions(questions: &[Value]) -> Ask {
    let mut lines = Vec::new();
    for question in questions {
        lines.push(text_of(&question["question"]).to_owned());
        lines.extend(each(&question["options"]).iter().map(|option| match text_of(&option["description"]) {
            "" => format!("  - {}", text_of(&option["label"])),
            description => format!("  - {}: {description}", text_of(&option["label"])),
        }));
    }
    Ask::Question { text: lines.join("\n") }
}

/// Gives each question its line of `text`, if there is one for each. Otherwise each gets all of it.
pub fn answers<'a>(questions: &'a [Value], text: &'a str) -> impl Iterator<Item = (&'a Value, &'a str)> {
    let one_each = text.lines().count() == questions.len();
    questions.iter().zip(text.lines().filter(move |_| one_each).chain(std::iter::repeat(text)))
}

/// The reason for a refusal as a message, for a program whose refusals have no place for one.
pub fn declined_because(answer: &Answer) -> Option<String> {
    let Answer::Deny { reason: Some(reason) } = answer else { return None };
    Some(format!("I declined that, because: {reason}"))
}
