//! How two notes relate, by their words alone. One word can turn a note round, so only what changes
//! no word that matters is settled here.

use std::collections::HashSet;

use crate::model::text::{is_unspaced, words};

/// In percent: the share of their words that two notes on one matter have in common.
const RELATED: usize = 60;
const FILLERS: &str = "a an the you we i please always should must is are be all just also 的 了 请 要 先 都";
const STOPS: [char; 10] = ['.', ',', ';', '!', '\n', '。', '，', '；', '！', '、'];
/// They tell C# from C++, and `<` from `>`.
const SIGNS: &str = "#+<>=";

/// In the order in which they decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Unrelated,
    /// It says the same in other words, or goes on from there.
    Adds,
    Differs,
    Known,
}

pub struct Wording {
    /// In small letters, without its last stop.
    plain: String,
    stems: Vec<String>,
}

/// Rough, since both sides get the same treatment.
fn stem(word: &str) -> String {
    let is_fit = |rest: &&str| rest.len() > 2;
    let root = ["ing", "ed", "s"].iter().find_map(|end| word.strip_suffix(end).filter(is_fit)).unwrap_or(word);
    let mut letters: Vec<_> = root.chars().collect();
    letters.dedup_by(|one, other| one == other && one.is_ascii_alphabetic());
    letters.into_iter().collect()
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let plain = text.to_lowercase().trim_end_matches(STOPS).to_owned();
        let parts = words(&plain).flat_map(|word| word.split_inclusive(is_unspaced));
        let stems = parts.filter(|word| !FILLERS.split(' ').any(|filler| filler == *word)).map(stem);
        Self { stems: stems.chain(plain.matches(|it| SIGNS.contains(it)).map(String::from)).collect(), plain }
    }

    /// Whether it is all of `other`, and then another clause.
    fn goes_on_from(&self, other: &Self) -> bool {
        let more = self.plain.strip_prefix(&other.plain).unwrap_or_default();
        let is_clause =
            more.strip_prefix(STOPS).is_some_and(|rest| !rest.starts_with(|it: char| it.is_ascii_alphanumeric()));
        is_clause || [" and ", " because "].iter().any(|link| more.starts_with(link))
    }

    pub fn compared_with(&self, old: &Self) -> Likeness {
        let [ours, theirs] = [self, old].map(|it| HashSet::<_>::from_iter(&it.stems));
        let shared = ours.intersection(&theirs).count();
        if self.plain == old.plain || old.goes_on_from(self) {
            Likeness::Known
        } else if self.goes_on_from(old) || shared > 0 && self.stems == old.stems {
            Likeness::Adds
        } else if shared > 0 && 200 * shared >= RELATED * (ours.len() + theirs.len()) {
            Likeness::Differs
        } else {
            Likeness::Unrelated
        }
    }
}
