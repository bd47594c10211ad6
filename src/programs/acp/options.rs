//! A session's `configOptions`, among which are its model and its effort.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::locale::Result;
use crate::model::offer::Entry;
use crate::model::text::listed;
use crate::phrase;
use crate::programs::json::{each, text_of};

#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Model,
    Effort,
}

#[derive(Default)]
pub struct Options(pub Value);

impl Options {
    pub fn current(&self, setting: Setting) -> Option<String> {
        self.find(setting).map(|option| name_of(&option["currentValue"]))
    }

    pub fn mode(&self) -> Option<&str> {
        each(&self.0).iter().find(|option| option["category"] == "mode")?["currentValue"].as_str()
    }

    pub fn entries(&self, setting: Setting) -> Vec<Entry> {
        let entry = |it: &Value| {
            let (name, title) = (name_of(&it["value"]), text_of(&it["name"]));
            Entry::new(&name, it["description"].as_str().unwrap_or(if title == name { "" } else { title }))
        };
        let mut seen = BTreeSet::new();
        self.choices(setting).map(entry).filter(|entry| seen.insert(entry.name.clone())).collect()
    }

    /// The parameters of the request that makes `wanted` current.
    pub fn change(&self, setting: Setting, wanted: &str) -> Result<Value> {
        let choices = listed(self.entries(setting).iter().map(|entry| &entry.name));
        match (self.find(setting).zip(self.choices(setting).find(|it| name_of(&it["value"]) == wanted)), setting) {
            (Some((option, choice)), _) => Ok(json!({"configId": option["id"], "value": choice["value"]})),
            (None, Setting::Model) => Err(phrase!("no-such-model", model = wanted, choices = choices)),
            (None, Setting::Effort) => Err(phrase!("no-such-effort", effort = wanted, choices = choices)),
        }
    }

    /// Each of an option's `options` is a choice, or a group of them.
    fn choices(&self, setting: Setting) -> impl Iterator<Item = &Value> {
        let listed = self.find(setting).into_iter().flat_map(|option| each(&option["options"]));
        listed.flat_map(|it| each(&it["options"]).iter().chain([it])).filter(|choice| choice["value"].is_string())
    }

    fn find(&self, setting: Setting) -> Option<&Value> {
        let (category, ids): (_, &[_]) = match setting {
            Setting::Model => ("model", &["model"]),
            Setting::Effort => ("thought_level", &["reasoning_effort", "thinking"]),
        };
        each(&self.0).iter().find(|option| option["category"] == category || ids.contains(&text_of(&option["id"])))
    }
}

/// dsh writes a model as `["provider","name"]` inside a string.
fn name_of(value: &Value) -> String {
    serde_json::from_str::<[String; 2]>(text_of(value)).map_or_else(|_| text_of(value).into(), |[_, name]| name)
}
