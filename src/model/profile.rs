//! A profile: an endpoint, a key and a model that one device keeps for one program.

use serde::{Deserialize, Serialize};

use super::agent::Program;
use super::text::{NAME_CHARS_MAX, check_length};
use crate::locale::Result;
use crate::phrase;

const VALUE_CHARS_MAX: usize = 8192;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Profile {
    pub name: String,
    pub program: Program,
    pub base_url: String,
    pub key: Secret,
    pub model: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Secret(pub String);

impl std::fmt::Debug for Secret {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("<secret>")
    }
}

impl Profile {
    pub fn check(&self) -> Result<()> {
        let fits = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '.' | '_' | '-');
        check_length("name", &self.name, NAME_CHARS_MAX)?;
        if self.name.is_empty() || self.name == "default" || !self.name.chars().all(fits) {
            return Err(phrase!("bad-profile-name", name = self.name));
        }
        if !["http://", "https://"].iter().any(|scheme| self.base_url.starts_with(scheme)) {
            return Err(phrase!("bad-url", url = self.base_url));
        }
        if self.key.0.is_empty() {
            return Err(phrase!("empty-key"));
        }
        let model = self.model.as_deref().unwrap_or_default();
        for (field, value) in [("base_url", &*self.base_url), ("key", &self.key.0), ("model", model)] {
            check_length(field, value, VALUE_CHARS_MAX)?;
            if value.contains(char::is_control) {
                return Err(phrase!("control-character", field = field));
            }
        }
        Ok(())
    }
}
