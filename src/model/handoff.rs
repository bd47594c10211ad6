//! Hand-off profiles: ordered rules that say which items go to the secretary.

use serde::{Deserialize, Serialize};

use super::item::{Custody, Item, Kind, Phase};
use super::secretary::Secretary;
use super::session::{Owner, Session};
use crate::locale::Result;
use crate::phrase;

pub const DEFAULT_PROFILE: &str = "manual";

pub const BUILT_IN: [(&str, &str); 3] = [
    (DEFAULT_PROFILE, include_str!("../../config/handoff/manual.toml")),
    ("chat", include_str!("../../config/handoff/chat.toml")),
    ("waiting", include_str!("../../config/handoff/waiting.toml")),
];

/// After this many messages and answers from the secretary to one session with none from the
/// person, only its approvals are still handed over. Two agents could otherwise talk for ever.
pub const ROUNDS_MAX: u32 = 8;

words! {
    Source {
        Session = "session",
        Inbox = "inbox",
    }
}

words! {
    Verdict {
        Hand = "hand",
        Suggest = "suggest",
        Keep = "keep",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    #[serde(default)]
    rule: Vec<Rule>,
}

/// An empty field matches anything.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    #[serde(default)]
    source: Vec<Source>,
    #[serde(default)]
    kind: Vec<Kind>,
    then: Verdict,
}

/// The text of the profile with this name.
pub fn source(name: &str) -> Result<&'static str> {
    let found = BUILT_IN.iter().find(|(known, _)| *known == name);
    found
        .map(|(_, text)| *text)
        .ok_or_else(|| phrase!("no-such-handoff", name = name, choices = BUILT_IN.map(|(name, _)| name).join(", ")))
}

impl Rules {
    pub fn built_in(text: &'static str) -> Self {
        toml::from_str(text).expect("the built-in profiles parse")
    }

    /// The first rule that matches decides.
    fn decide(&self, kind: Kind) -> Verdict {
        let source = if kind == Kind::Chat { Source::Inbox } else { Source::Session };
        let matches = |rule: &&Rule| admits(&rule.source, &source) && admits(&rule.kind, &kind);
        self.rule.iter().find(matches).map_or(Verdict::Keep, |rule| rule.then)
    }

    /// Who first holds an item. `session` is the one that raises it.
    pub fn route(&self, item: &Item, session: Option<&Session>, secretary: &Secretary) -> Custody {
        let kept = Custody::default();
        // It can do nothing in a guest's session.
        if secretary.active_claim().is_none()
            || session.is_some_and(|it| it.owner == Owner::Secretary || it.guest.is_some())
        {
            return kept;
        }
        match self.decide(item.kind()) {
            Verdict::Hand
                if session.is_some_and(|it| it.secretary_rounds >= ROUNDS_MAX) && item.kind() != Kind::Approval =>
            {
                kept.handed().then(Phase::Returned(phrase!("note-too-many-rounds")))
            }
            Verdict::Hand => kept.handed(),
            Verdict::Suggest => kept.then(Phase::Suggested),
            Verdict::Keep => kept,
        }
    }
}

fn admits<T: PartialEq>(field: &[T], value: &T) -> bool {
    field.is_empty() || field.contains(value)
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    #[test]
    fn built_in_profiles_do_what_they_say() {
        let kinds = [Kind::Approval, Kind::Question, Kind::Reply, Kind::Error, Kind::Chat];
        let check = |name, expected: [Verdict; 5]| {
            let rules = Rules::built_in(source(name).unwrap());
            assert_eq!(kinds.map(|kind| rules.decide(kind)), expected, "{name}");
        };
        check("manual", [Keep, Keep, Keep, Keep, Keep]);
        check("chat", [Suggest, Keep, Keep, Keep, Hand]);
        check("waiting", [Hand, Hand, Hand, Hand, Keep]);
    }
}
