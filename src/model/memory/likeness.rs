//! How two notes relate, by their words alone.

use std::collections::HashSet;

use similar::{Algorithm, DiffTag, capture_diff_slices, diff_ratio};

use crate::model::text::{is_unspaced, words};

/// The share of their words that two notes on one matter have in common.
const RELATED: f32 = 0.6;
const FILLERS: &str = "a an the you we i please always should must is are be 的 了 请 要 先";
/// Adding or dropping one of these can turn a note round. `t` is what is left of "n't".
const TURNS: &str =
    "no not never t dont cannot without avoid stop except unless only instead longer 不 别 没 勿 禁 无 非 除 只 仅";

/// In the order in which they decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Unrelated,
    /// It says the same in other words, or more.
    Adds,
    Differs,
    Known,
}

pub struct Wording {
    words: Vec<String>,
    stems: Vec<String>,
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

/// Rough, since both sides get the same treatment.
fn stem(word: &String) -> String {
    let is_fit = |rest: &&str| rest.len() > 2 && !is_among(TURNS, word) && word.chars().all(char::is_alphabetic);
    let mut letters: Vec<_> = ["ing", "ed", "s"]
        .iter()
        .find_map(|end| word.strip_suffix(end).filter(is_fit))
        .unwrap_or(word)
        .chars()
        .collect();
    letters.dedup_by(|one, other| one == other && one.is_ascii_alphabetic() && !is_among(TURNS, word));
    letters.into_iter().collect()
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let split = |word: &str| match word.starts_with(is_unspaced) {
            true => word.chars().map(String::from).collect(),
            false => vec![word.to_lowercase()],
        };
        let words: Vec<_> = words(text).flat_map(split).collect();
        Self { stems: words.iter().filter(|word| !is_among(FILLERS, word)).map(stem).collect(), words }
    }

    pub fn compared_with(&self, old: &Self) -> Likeness {
        let (new_length, old_length) = (self.stems.len(), old.stems.len());
        // An upper bound of the ratio, which spares the diff for nearly all pairs.
        let known: HashSet<_> = old.stems.iter().collect();
        let shared = self.stems.iter().filter(|stem| known.contains(stem)).count();
        if self.words == old.words && !self.words.is_empty() {
            return Likeness::Known;
        } else if shared == 0 || 2.0 * (shared as f32) < RELATED * (new_length + old_length) as f32 {
            return Likeness::Unrelated;
        }
        let steps = capture_diff_slices(Algorithm::Myers, &old.stems, &self.stems);
        let changes = || steps.iter().filter(|step| step.tag() != DiffTag::Equal);
        let dropped: Vec<_> = changes().flat_map(|step| &old.stems[step.old_range()]).collect();
        let added: Vec<_> = changes().flat_map(|step| &self.stems[step.new_range()]).collect();
        let turns = |stem: &&String| is_among(TURNS, stem) || stem.contains(char::is_numeric);
        match (dropped.is_empty(), added.is_empty()) {
            _ if diff_ratio(&steps, old_length, new_length) < RELATED => Likeness::Unrelated,
            _ if dropped.iter().chain(&added).any(turns) => Likeness::Differs,
            (true, _) => Likeness::Adds,
            (false, true) => Likeness::Known,
            (false, false) => Likeness::Differs,
        }
    }
}
