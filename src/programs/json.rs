//! What programs all say much alike. A missing part reads as empty.

use serde_json::{Value, json};

use super::diff;
use crate::model::event::{Answer, Ask, ToolUse};
use crate::model::offer::Entry;
use crate::model::question::Question;
use crate::model::session::{Image, Prompt};

pub const DECLINED: &str = "The user declined.";

pub fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn each(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Indexing for this would panic on what isn't an object.
pub fn remove(object: &mut Value, field: &str) -> Value {
    object.get_mut(field).map(Value::take).unwrap_or_default()
}

pub fn count(number: &Value) -> u64 {
    number.as_u64().unwrap_or_default()
}

pub fn entry(named: &Value) -> Entry {
    Entry::new(text_of(&named["name"]), text_of(&named["description"]))
}

pub fn text_blocks(texts: impl IntoIterator<Item = String>) -> Value {
    texts.into_iter().map(text_block).collect()
}

/// The message comes last. An image that has no block is still named, with its path.
pub fn blocks(
    preface: impl IntoIterator<Item = String>,
    prompt: Prompt,
    image_block: impl Fn(Image) -> Option<Value>,
) -> Value {
    // dsh runs blocks together.
    let paragraph = |text: String| text_block(text + "\n\n");
    let files = prompt.enclosures.into_iter();
    let files = files.flat_map(|file| [Some(paragraph(file.text)), file.image.and_then(&image_block)]).flatten();
    preface.into_iter().map(paragraph).chain(files).chain([text_block(prompt.text)]).collect()
}

fn text_block(text: String) -> Value {
    json!({"type": "text", "text": text})
}

pub fn tool_use(name: &str, input: Value) -> ToolUse {
    let Value::Object(mut arguments) = input else { return ToolUse { tool: name.into(), ..ToolUse::default() } };
    // With several, a stray one could pass for what the call is about. The title then shows all.
    let mut keys = ["command", "file_path", "notebook_path", "url", "pattern", "path", "query"]
        .into_iter()
        .filter(|key| arguments.get(*key).is_some_and(Value::is_string));
    let key = keys.next().filter(|_| keys.next().is_none());
    let subject = key.and_then(|key| arguments.remove(key)).as_ref().map(text_of).unwrap_or_default().into();
    let is_text = |name: &str| arguments.get(name).is_some_and(Value::is_string);
    let is_file = matches!(key, Some("file_path" | "path"));
    let (replaces, writes) = (is_file && is_text("old_string") && is_text("new_string"), is_file && is_text("content"));
    let appends = arguments.get("mode").is_some_and(|mode| mode == "append");
    let mut take = |name: &str| arguments.remove(name).unwrap_or_default();
    let diff = match (replaces, writes) {
        (true, _) => diff::replacing(text_of(&take("old_string")), text_of(&take("new_string"))),
        (_, true) if appends => diff::replacing("", text_of(&take("content"))),
        (_, true) => diff::writing(text_of(&take("content"))),
        _ => String::new(),
    };
    arguments.retain(|name, value| !value.is_null() && (name != "replace_all" || *value != false));
    let rest = if arguments.is_empty() { String::new() } else { Value::Object(arguments).to_string() };
    ToolUse { tool: name.into(), subject, rest, diff }
}

/// From `[{question, options: [{label, description}], multiSelect}]`.
pub fn questions(questions: &[Value]) -> Ask {
    let option =
        |it: &Value| Entry { name: text_of(&it["label"]).into(), description: text_of(&it["description"]).into() };
    let question = |it: &Value| Question {
        text: text_of(&it["question"]).into(),
        options: each(&it["options"]).iter().map(option).collect(),
        many: it["multiSelect"] == true,
    };
    Ask::Questions(questions.iter().map(question).collect())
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

/// The text of a message whose content is one, or is a list of blocks.
pub fn words_in(content: &Value) -> Option<String> {
    let blocks = each(content).iter().filter_map(|block| block["text"].as_str());
    Some(content.as_str().into_iter().chain(blocks).collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty())
}
