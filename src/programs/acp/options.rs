//! A session's `configOptions`, among which are its model and its effort.

use serde_json::{Value, json};

use crate::locale::Result;
use crate::phrase;
use crate::programs::json::{each, text_of};
use crate::programs::listed;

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

    /// The parameters of the request that makes `wanted` current.
    pub fn change(&self, setting: Setting, wanted: &str) -> Result<Value> {
        let option = self.find(setting).unwrap_or(&Value::Null);
        // An entry is a value, or a group of them.
        let entries = each(&option["options"]).iter().flat_map(|entry| each(&entry["options"]).iter().chain([entry]));
        let values: Vec<_> = entries.map(|entry| &entry["value"]).filter(|value| value.is_string()).collect();
        let choices = listed(values.iter().map(|value| name_of(value)));
        match (values.into_iter().find(|value| name_of(value) == wanted), setting) {
            (Some(value), _) => Ok(json!({"configId": option["id"], "value": value})),
            (None, Setting::Model) => Err(phrase!("no-such-model", model = wanted, choices = choices)),
            (None, Setting::Effort) => Err(phrase!("no-such-effort", effort = wanted, choices = choices)),
        }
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
