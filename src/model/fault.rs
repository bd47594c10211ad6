//! The few faults that code acts on, rather than only shows.

use crate::locale::Fault;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    /// Its target moved or restarted under it. The same request can be put again.
    Again,
    /// The device wasn't reached, so nothing was done.
    Offline,
    /// A connection ended, perhaps after the work was done.
    Lost,
    /// What was sent can't be read.
    Malformed,
    /// This device knows of no such thing, though another may have just made it.
    Unknown,
    /// The model's provider serves no more for now.
    UsageLimit,
    ContextFull,
    /// A removed device signed it, and no member has been heard to accept it.
    Unvouched,
    /// Its target is a contact's, and so in none of this account's logs.
    Abroad,
    Other,
}

const CLASSES: [(Class, &[&str]); 9] = [
    (Class::Abroad, &["owner-only"]),
    (Class::Unvouched, &["log-of-removed"]),
    (Class::UsageLimit, &["usage-limit"]),
    (Class::ContextFull, &["context-full"]),
    (Class::Again, &["again"]),
    (Class::Offline, &["device-offline", "contact-offline", "no-node"]),
    (Class::Lost, &["link-lost", "no-reply"]),
    (Class::Malformed, &["bad-frame", "bad-request", "no-such-method"]),
    (
        Class::Unknown,
        &[
            "no-such-agent",
            "no-such-session",
            "no-such-item",
            "no-such-target",
            "no-such-handoff",
            "no-such-memory",
            "no-such-workflow",
            "no-such-run",
            "no-such-device",
            "no-such-contact",
            "no-such-org",
            "no-such-party",
            "not-shared",
            "secretary-off",
        ],
    ),
];

/// The field of a form that a fault is about, where it doesn't name one itself.
const FIELDS: [(&str, &[&str]); 9] = [
    ("name", &["bad-name", "agent-exists"]),
    ("folder", &["folder-missing"]),
    ("program", &["no-such-program", "program-missing", "program-too-old", "not-logged-in", "not-for-secretary"]),
    ("profile", &["no-such-profile", "takes-no-profile", "profile-of-another-program"]),
    ("model", &["no-such-model"]),
    ("effort", &["no-such-effort"]),
    ("mode", &["no-such-mode", "bypass-elsewhere", "not-a-secretary-mode"]),
    ("skills", &["no-such-skill"]),
    ("scope", &["no-such-party", "not-for-guests"]),
];

impl Fault {
    pub fn field(&self) -> Option<&str> {
        self.argument("field").or(FIELDS.iter().find(|(_, keys)| keys.contains(&self.key())).map(|(field, _)| *field))
    }

    pub fn class(&self) -> Class {
        CLASSES.iter().find(|(_, keys)| keys.contains(&self.key())).map_or(Class::Other, |(class, _)| *class)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::locale::{Language, Phrase};

    #[test]
    fn every_key_with_a_class_or_a_field_is_a_message() {
        for key in CLASSES.iter().flat_map(|(_, keys)| *keys).chain(FIELDS.iter().flat_map(|(_, keys)| *keys)) {
            assert!(Language::English.format(&Phrase::new(*key, Vec::new()), None).is_some(), "{key}");
        }
    }
}
