//! Hand-off profiles: ordered rules that say which items go to the secretary.

mod rule;
#[cfg(test)]
mod tests;
mod words;

use serde::{Deserialize, Serialize};

use self::rule::Rule;
pub use self::rule::{Facts, Role, Source, Topic, Verdict};
pub use self::words::Names;
use super::item::{Cause, Custody, Phase};
use super::text::at_line;
use crate::locale::Result;
use crate::phrase;

pub const DEFAULT_PROFILE: &str = "manual";

pub const BUILT_IN: [(&str, &str); 3] = [
    (DEFAULT_PROFILE, include_str!("../../../config/handoff/manual.toml")),
    ("chat", include_str!("../../../config/handoff/chat.toml")),
    ("waiting", include_str!("../../../config/handoff/waiting.toml")),
];

/// What a new profile starts from. It explains the fields.
pub const TEMPLATE: &str = include_str!("../../../config/handoff/template.toml");

/// After this many messages and answers from the secretary to one session or contact, with none
/// from the person, only approvals are still handed over. Two agents could otherwise talk for ever.
pub const ROUNDS_MAX: u32 = 8;
/// Beside those that are built in.
pub const PROFILES_MAX: usize = 100;
pub const TEXT_BYTES_MAX: usize = 512 << 10;

/// As it is stored: the person's own text, with their comments.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Profile {
    pub name: String,
    pub text: String,
    /// The secretary drafted it, and the person has yet to save it.
    pub suggested: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    #[serde(default)]
    rule: Vec<Rule>,
}

/// Why an item would go to the secretary, apart from any rule.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    /// The person has handed over its whole session.
    pub is_handed: bool,
    /// The secretary has done as much there as it may by itself.
    pub is_exhausted: bool,
}

impl Profile {
    pub fn built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.iter().map(|&(name, text)| Self { name: name.into(), text: text.into(), suggested: false })
    }

    pub fn is_built_in(name: &str) -> bool {
        BUILT_IN.iter().any(|(known, _)| *known == name)
    }
}

impl Rules {
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > TEXT_BYTES_MAX {
            return Err(phrase!("handoff-too-long", max = TEXT_BYTES_MAX));
        }
        toml::from_str(text).map_err(|error| {
            let (line, quoted) = at_line(text, error.span().map_or(0, |span| span.start));
            phrase!("bad-handoff", line = line, detail = error.message(), text = quoted)
        })
    }

    /// The first rule that matches decides. It is numbered from 1.
    pub fn decide(&self, facts: &Facts) -> (Verdict, Option<usize>) {
        let first = self.rule.iter().position(|rule| rule.matches(facts));
        first.map_or((Verdict::Keep, None), |index| (self.rule[index].then, Some(index + 1)))
    }

    /// Who first holds an item. `name` is this profile's.
    pub fn route(&self, name: &str, facts: &Facts, standing: Standing) -> Custody {
        let kept = Custody::default();
        let handed = match self.decide(facts) {
            _ if standing.is_handed => kept.handed(Cause::Session),
            (Verdict::Hand, Some(number)) => kept.handed(Cause::Rule { profile: name.into(), number }),
            (Verdict::Suggest, _) => return kept.then(Phase::Suggested),
            _ => return kept,
        };
        if standing.is_exhausted { handed.then(Phase::Returned(phrase!("note-too-many-rounds"))) } else { handed }
    }
}
