//! What an agent asks the person, and how one text answers several questions.

use serde::{Deserialize, Serialize};

use super::offer::Entry;
use super::text::clip;

/// Programs ask up to four, with up to four options each. These keep any event within a frame.
const QUESTIONS_MAX: usize = 32;
const OPTIONS_MAX: usize = 32;
const QUESTION_BYTES_MAX: usize = 16 << 10;
const OPTION_BYTES_MAX: usize = 1 << 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Question {
    pub text: String,
    pub options: Vec<Entry>,
    /// Whether several options can be chosen, with commas between.
    pub many: bool,
}

impl Question {
    /// With its options numbered from 1.
    pub fn in_full(&self) -> String {
        let option = |(place, Entry { name, description }): (usize, &Entry)| match &**description {
            "" => format!("\n  {}. {name}", place + 1),
            _ => format!("\n  {}. {name}: {description}", place + 1),
        };
        self.text.clone() + &self.options.iter().enumerate().map(option).collect::<String>()
    }

    /// Turns numbers into the options that they stand for. An option that is itself a number wins.
    fn spell_out(&self, answer: &str) -> String {
        let option = |word: &str| {
            let named = self.options.iter().find(|option| option.name == word.trim());
            Some(&*named.or_else(|| self.options.get(word.trim().parse::<usize>().ok()?.checked_sub(1)?))?.name)
        };
        let chosen: Option<Vec<_>> =
            answer.split(|letter| self.many && matches!(letter, ',' | '，')).map(option).collect();
        chosen.map_or_else(|| answer.into(), |chosen| chosen.join(", "))
    }
}

/// With a line for each question, each is read as the answer to its own.
pub fn spell_out(questions: &[Question], answer: String) -> String {
    if answer.lines().count() != questions.len() {
        return answer;
    }
    let lines = questions.iter().zip(answer.lines()).map(|(question, line)| question.spell_out(line));
    lines.collect::<Vec<_>>().join("\n")
}

pub fn bound(questions: &mut Vec<Question>) {
    questions.truncate(QUESTIONS_MAX);
    for Question { text, options, .. } in questions {
        clip(text, QUESTION_BYTES_MAX);
        options.truncate(OPTIONS_MAX);
        let texts = options.iter_mut().flat_map(|option| [&mut option.name, &mut option.description]);
        texts.for_each(|text| clip(text, OPTION_BYTES_MAX));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_stands_for_an_option_unless_it_is_one() {
        let question = |names: &[&str], many| Question {
            text: String::new(),
            options: names.iter().map(|name| Entry::new(name, "")).collect(),
            many,
        };
        let asked = [question(&["Red", "Blue"], false), question(&["A", "B", "C"], true), question(&["2", "4"], false)];
        for (typed, meant) in [("2\n1, C\n2", "Blue\nA, C\n2"), ("1,2\n1, or so\n9", "1,2\n1, or so\n9"), ("2", "2")] {
            assert_eq!(spell_out(&asked, typed.into()), meant);
        }
    }
}
