//! Whether the devices show the same.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::history::View;

/// The first that there is. The contact has only the chat, and puts it in an order of its own.
pub fn disagreement(views: &BTreeMap<&'static str, View>) -> Option<String> {
    let desk = &views["desk"];
    let texts = |view: &View| BTreeSet::from_iter(view.chat.iter().map(|line| line["text"].to_string()));
    let apart = |(name, view): (&&str, &View)| match *name {
        "far" => texts(desk).symmetric_difference(&texts(view)).next().map(|text| format!("only one side has {text}")),
        _ if view == desk => None,
        _ => Some(format!("desk and {name} differ at {}", difference(&json!(desk), &json!(view)))),
    };
    let undelivered =
        views.values().flat_map(|view| &view.chat).find(|it| it["from"] == "me" && it["delivered"] != true);
    views.iter().find_map(apart).or(undelivered.map(|line| format!("{line} has no receipt")))
}

fn difference(one: &Value, other: &Value) -> String {
    let keys = |value: &Value| match value {
        Value::Object(fields) => fields.keys().map(|key| format!("/{key}")).collect(),
        Value::Array(rows) => (0..rows.len()).map(|index| format!("/{index}")).collect(),
        _ => Vec::new(),
    };
    let inner = [keys(one), keys(other)].concat().into_iter().find(|key| one.pointer(key) != other.pointer(key));
    match inner.as_ref().map(|key| (key, one.pointer(key), other.pointer(key))) {
        Some((key, Some(one), Some(other))) => format!("{key}{}", difference(one, other)),
        Some((key, one, other)) => format!("{key}: {} and {}", json!(one), json!(other)),
        None => format!(": {one} and {other}"),
    }
}
