//! A profile in plain words, and the rules in it that can never match.

use super::Rules;
use super::rule::{Role, Rule, Source, Topic, Verdict, is_project};
use crate::locale::{Language, Phrase};
use crate::model::Word;
use crate::phrase;

/// The kinds of item that exist, by the person's part in them.
const SHAPES: [(Topic, Role); 9] = [
    (Topic::Approval, Role::Owner),
    (Topic::Question, Role::Owner),
    (Topic::Reply, Role::Owner),
    (Topic::Error, Role::Owner),
    (Topic::Question, Role::Guest),
    (Topic::Reply, Role::Guest),
    (Topic::Error, Role::Guest),
    (Topic::Chat, Role::Recipient),
    (Topic::Review, Role::Owner),
];

/// More rules than this read better as a list.
const PARAGRAPH_RULES_MAX: usize = 3;

/// What there is for a rule to name.
#[derive(Default)]
pub struct Names {
    pub orgs: Vec<String>,
    pub contacts: Vec<String>,
    pub projects: Vec<String>,
    pub agents: Vec<String>,
}

impl Rules {
    pub fn in_words(&self, language: Language) -> String {
        let rest = match &self.rule[..] {
            [] => Some(phrase!("words-nothing")),
            rules if SHAPES.iter().all(|&shape| rules.iter().any(|it| it.covers(shape, [&[]; 5]))) => None,
            _ => Some(phrase!("words-rest")),
        };
        if self.rule.len() > PARAGRAPH_RULES_MAX {
            let line =
                |(rule, number): (&Rule, usize)| format!("{number}. {}", language.say(&rule.sentence(true, language)));
            let lines = [language.say(&phrase!("words-list"))].into_iter().chain(self.rule.iter().zip(1..).map(line));
            return lines.chain(rest.map(|rest| language.say(&rest))).collect::<Vec<_>>().join("\n");
        }
        let sentences = self.rule.iter().enumerate().map(|(index, rule)| rule.sentence(index == 0, language));
        let gap = language.say(&phrase!("words-gap"));
        sentences.chain(rest).map(|sentence| language.say(&sentence)).collect::<Vec<_>>().join(&gap)
    }

    pub fn doubts(&self, names: &Names) -> Vec<Phrase> {
        let doubt = |(index, rule): (usize, &Rule)| {
            let (number, earlier) = (index + 1, &self.rule[..index]);
            let shapes: Vec<_> = SHAPES.into_iter().filter(|&shape| rule.can_match(shape)).collect();
            if shapes.is_empty() {
                Some(phrase!("rule-contradicts", number = number))
            } else if shapes.iter().all(|&shape| earlier.iter().any(|it| it.covers(shape, rule.name_fields()))) {
                Some(phrase!("rule-shadowed", number = number))
            } else {
                rule.unknown_name(names)
                    .map(|(field, name)| phrase!("rule-unknown", number = number, field = field, name = name))
            }
        };
        self.rule.iter().enumerate().filter_map(doubt).collect()
    }
}

impl Rule {
    fn can_match(&self, (kind, role): (Topic, Role)) -> bool {
        let names_a_place = [&self.project, &self.agent, &self.session].iter().any(|field| !field.is_empty());
        self.admits(kind, role) && !(kind.source() == Source::Inbox && names_a_place)
    }

    /// Whether it matches every item of this shape that has one of these names in each field.
    fn covers(&self, (kind, role): (Topic, Role), theirs: [&[String]; 5]) -> bool {
        let is_wider = |(ours, theirs): (&[String], &[String])| {
            ours.is_empty() || !theirs.is_empty() && theirs.iter().all(|name| ours.contains(name))
        };
        self.admits(kind, role) && self.name_fields().into_iter().zip(theirs).all(is_wider)
    }

    fn unknown_name(&self, names: &Names) -> Option<(&'static str, &str)> {
        let is_known = |field, name: &String| match field {
            "org" => names.orgs.contains(name),
            "last_from" => names.contacts.contains(name) || matches!(&**name, "me" | "secretary"),
            "project" => names.projects.iter().any(|path| is_project(name, path)),
            "agent" => names.agents.contains(name),
            _ => name.chars().all(|letter| matches!(letter, '0'..='9' | 'a'..='f' | '-')),
        };
        let mut fields = ["org", "last_from", "project", "agent", "session"].into_iter().zip(self.name_fields());
        fields.find_map(|(field, written)| Some((field, &**written.iter().find(|name| !is_known(field, name))?)))
    }

    fn sentence(&self, is_first: bool, language: Language) -> Phrase {
        let said = |attribute: &str| language.format(&phrase!("words"), Some(attribute)).unwrap_or_default();
        let series = |mut things: Vec<String>, last: &str| match things.pop() {
            Some(end) if !things.is_empty() => format!("{}{}{end}", things.join(&said("comma")), said(last)),
            end => end.unwrap_or_default(),
        };
        let things = match (&self.kind[..], &self.source[..]) {
            ([], [Source::Session]) => said("session"),
            ([], [Source::Inbox]) => said("inbox"),
            ([], _) => said("anything"),
            (kinds, _) => series(kinds.iter().map(|kind| said(kind.word())).collect(), "and"),
        };
        let sender = |name: &String| if matches!(&**name, "me" | "secretary") { said(name) } else { name.clone() };
        let conditions = [
            ("agent", self.agent.clone()),
            ("project", self.project.clone()),
            ("session", self.session.clone()),
            ("last-from", self.last_from.iter().map(sender).collect()),
            ("org", self.org.clone()),
            ("role", self.role.iter().map(|role| said(role.word())).collect()),
        ];
        let condition = |(field, names): (&str, Vec<String>)| {
            let names = Some(series(names, "or")).filter(|names| !names.is_empty())?;
            language.format(&phrase!("words-if", names = names), Some(field))
        };
        let conditions = series(conditions.into_iter().filter_map(condition).collect(), "and-if");
        let (place, what) = (if is_first { "first" } else { "later" }, things);
        let deed = language.say(&match self.then {
            Verdict::Hand => phrase!("words-hand", what = what, place = place),
            Verdict::Suggest => phrase!("words-suggest", what = what, place = place),
            Verdict::Keep => phrase!("words-keep", what = what, place = place),
        });
        if conditions.is_empty() {
            phrase!("words-always", deed = deed)
        } else {
            phrase!("words-when", deed = deed, conditions = conditions)
        }
    }
}
