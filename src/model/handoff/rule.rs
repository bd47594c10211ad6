//! One rule, and what it is matched against.

use std::fmt;
use std::path::Path;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::model::Word;
use crate::model::text::listed;

words! {
    Source {
        Session = "session",
        Inbox = "inbox",
    }
}

words! {
    /// The kinds of item that are routed.
    Topic {
        Approval = "approval",
        Question = "question",
        Reply = "reply",
        Error = "error",
        Chat = "chat",
        Review = "review",
    }
}

words! {
    /// The person's part in an item.
    #[cfg_attr(test, ts(rename = "Part"))]
    Role {
        Owner = "owner",
        Guest = "guest",
        Recipient = "recipient",
    }
}

words! {
    Verdict {
        Hand = "hand",
        Suggest = "suggest",
        Keep = "keep",
    }
}

/// An item as rules see it. What it doesn't have is empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Facts {
    pub kind: Topic,
    pub role: Role,
    /// Those of the other person in it.
    pub org: Vec<String>,
    /// A contact's name, `me` or `secretary`.
    pub last_from: String,
    pub project: String,
    pub agent: String,
    pub session: String,
}

/// An empty field matches anything, and a list matches any of its values.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rule {
    #[serde(default, deserialize_with = "any_of")]
    pub source: Vec<Source>,
    #[serde(default, deserialize_with = "any_of")]
    pub kind: Vec<Topic>,
    #[serde(default, deserialize_with = "any_of")]
    pub role: Vec<Role>,
    #[serde(default, deserialize_with = "names")]
    pub org: Vec<String>,
    #[serde(default, deserialize_with = "names")]
    pub last_from: Vec<String>,
    #[serde(default, deserialize_with = "names")]
    pub project: Vec<String>,
    #[serde(default, deserialize_with = "names")]
    pub agent: Vec<String>,
    #[serde(default, deserialize_with = "names")]
    pub session: Vec<String>,
    #[serde(deserialize_with = "one")]
    pub then: Verdict,
}

impl Topic {
    pub fn source(self) -> Source {
        if matches!(self, Self::Chat | Self::Review) { Source::Inbox } else { Source::Session }
    }
}

impl Rule {
    pub fn matches(&self, facts: &Facts) -> bool {
        self.admits(facts.kind, facts.role)
            && any(&self.agent, |agent| *agent == facts.agent)
            && any(&self.last_from, |name| *name == facts.last_from)
            && any(&self.org, |org| facts.org.contains(org))
            && any(&self.session, |prefix| facts.session.starts_with(prefix))
            && any(&self.project, |project| is_project(project, &facts.project))
    }

    pub fn admits(&self, kind: Topic, role: Role) -> bool {
        any(&self.kind, |it| *it == kind)
            && any(&self.source, |it| *it == kind.source())
            && any(&self.role, |it| *it == role)
    }

    pub fn name_fields(&self) -> [&[String]; 5] {
        [&self.org, &self.last_from, &self.project, &self.agent, &self.session]
    }
}

fn any<T>(field: &[T], matches: impl Fn(&T) -> bool) -> bool {
    field.is_empty() || field.iter().any(matches)
}

/// By its whole path or the end of it, since home folders differ between devices.
pub(super) fn is_project(written: &str, path: &str) -> bool {
    let end = written.strip_prefix("~/").unwrap_or(written).trim_end_matches('/');
    !end.is_empty() && path.ends_with(end) && Path::new(path).ends_with(end)
}

/// In any letter case.
fn word<W: Word, E: de::Error>(text: &str) -> Result<W, E> {
    let choices = || listed(W::ALL.iter().map(|choice| choice.word()));
    W::from_word(&text.to_lowercase()).ok_or_else(|| E::custom(format!("`{text}` isn't one of: {}", choices())))
}

fn one<'de, D: Deserializer<'de>, W: Word>(input: D) -> Result<W, D::Error> {
    word(&String::deserialize(input)?)
}

fn any_of<'de, D: Deserializer<'de>, W: Word>(input: D) -> Result<Vec<W>, D::Error> {
    names(input)?.iter().map(|text| word(text)).collect()
}

/// One text, or a list of them.
fn names<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    struct Names;

    impl<'de> Visitor<'de> for Names {
        type Value = Vec<String>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a text in quotes, or a list of them")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
            Ok(vec![text.into()])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(list))
        }
    }

    Ok(input
        .deserialize_any(Names)?
        .iter()
        .map(|name| name.trim().to_owned())
        .filter(|name| !name.is_empty())
        .collect())
}
