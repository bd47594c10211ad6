//! What a program says that it has: models, efforts, commands and skills.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::agent::Engine;
use super::text::{headline, listed};
use crate::locale::Result;
use crate::phrase;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Offer {
    pub logged_in: bool,
    #[serde(flatten)]
    pub models: Models,
    pub commands: Vec<Entry>,
    pub skills: Vec<Entry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Models {
    #[serde(rename = "models")]
    pub known: Vec<Model>,
    /// The one that it takes when none is chosen.
    pub default_model: Option<String>,
    /// Whether it also takes a name that it doesn't list.
    pub any_model: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Model {
    #[serde(flatten)]
    pub entry: Entry,
    /// The model that the name stands for, if it is an alias.
    pub id: Option<String>,
    pub efforts: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Entry {
    pub name: String,
    pub description: String,
}

impl Entry {
    /// A skill's description is written for a model, and can run to pages.
    pub fn new(name: &str, description: &str) -> Self {
        Self { name: name.into(), description: headline(description) }
    }
}

impl Models {
    /// Of a model that it doesn't list, any level that it has at all may be right.
    pub fn efforts(&self, model: Option<&str>) -> Vec<&str> {
        let known = model.or(self.default_model.as_deref()).and_then(|name| self.find(name));
        let mut seen = BTreeSet::new();
        let efforts = known.map_or(&self.known[..], std::slice::from_ref).iter().flat_map(|model| &model.efforts);
        efforts.map(String::as_str).filter(|effort| seen.insert(*effort)).collect()
    }

    pub fn check(&self, engine: &Engine) -> Result<()> {
        let efforts = self.efforts(engine.model.as_deref());
        match (&engine.model, &engine.effort) {
            (Some(model), _) if !self.any_model && self.find(model).is_none() => {
                let names = self.known.iter().map(|model| &model.entry.name);
                Err(phrase!("no-such-model", model = model, choices = listed(names)))
            }
            (_, Some(effort)) if !efforts.contains(&&**effort) => {
                let choices = listed(efforts.into_iter().chain([super::agent::PROGRAM_DEFAULT]));
                Err(phrase!("no-such-effort", effort = effort, choices = choices))
            }
            _ => Ok(()),
        }
    }

    fn find(&self, name: &str) -> Option<&Model> {
        self.known.iter().find(|model| model.entry.name == name || model.id.as_deref() == Some(name))
    }
}

impl Offer {
    pub fn skill_names(&self) -> BTreeSet<String> {
        self.skills.iter().map(|skill| skill.name.clone()).collect()
    }

    pub fn check_skills(&self, wanted: &BTreeSet<String>) -> Result<()> {
        let known = self.skill_names();
        let missing = wanted.difference(&known).next();
        missing.map_or(Ok(()), |skill| Err(phrase!("no-such-skill", skill = skill, choices = listed(&known))))
    }
}
