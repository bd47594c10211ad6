//! Workflows: named lists of prompts, each of which can use the results of those before it.

mod run;

use serde::{Deserialize, Serialize};
use toml::Spanned;

pub use self::run::{End, Run, RunStep};
use super::text::{at_line, listed};
use crate::locale::{Fault, Result};
use crate::phrase;

pub const WORKFLOWS_MAX: usize = 200;
const TEXT_BYTES_MAX: usize = 64 << 10;
const STEPS_MAX: usize = 50;
/// Stands for what a run is started with.
const INPUT: &str = "input";

words! {
    Stage {
        Draft = "draft",
        /// A draft of the secretary's.
        Suggested = "suggested",
        Published = "published",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Workflow {
    pub name: String,
    pub text: String,
    pub stage: Stage,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    pub description: String,
    pub step: Vec<Step>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub name: Spanned<String>,
    pub agent: String,
    pub prompt: Spanned<String>,
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
}

/// Replaces each `{{name}}`, and nothing in what it puts there.
fn fill<E>(prompt: &str, mut value: impl FnMut(&str) -> Result<String, E>) -> Result<String, E> {
    let mut parts = prompt.split("{{");
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once("}}").filter(|(name, _)| is_name(name)) {
            Some((name, rest)) => filled.extend([&value(name)?, rest]),
            None => filled.extend(["{{", part]),
        }
    }
    Ok(filled)
}

impl Plan {
    /// `name` is for the message.
    pub fn parse(name: &str, text: &str) -> Result<Self, Fault> {
        let mistake = |offset, detail: &str| {
            let (line, quoted) = at_line(text, offset);
            phrase!("bad-workflow", name = name, line = line, text = quoted, detail = detail)
        };
        let wrong_size = || phrase!("workflow-size", name = name, bytes = TEXT_BYTES_MAX, steps = STEPS_MAX);
        if text.len() > TEXT_BYTES_MAX {
            return Err(wrong_size());
        }
        let plan: Self =
            toml::from_str(text).map_err(|it| mistake(it.span().map_or(0, |span| span.start), it.message()))?;
        if !(1..=STEPS_MAX).contains(&plan.step.len()) {
            return Err(wrong_size());
        }
        let mut known = vec![INPUT];
        for Step { name, prompt, .. } in &plan.step {
            let check = |used: &str| match known.contains(&used) {
                true => Ok(String::new()),
                false => {
                    Err(mistake(prompt.span().start, &format!("`{{{{{used}}}}}` isn't one of: {}", listed(&known))))
                }
            };
            fill(prompt.get_ref(), check)?;
            if prompt.get_ref().trim().is_empty() {
                return Err(mistake(prompt.span().start, "expected a prompt"));
            } else if !is_name(name.get_ref()) || known.contains(&name.get_ref().as_str()) {
                let expected = format!("expected one word that isn't taken, as these are: {}", listed(&known));
                return Err(mistake(name.span().start, &expected));
            }
            known.push(name.get_ref());
        }
        Ok(plan)
    }

    pub fn takes_input(&self) -> bool {
        self.step.iter().any(|step| step.prompt.get_ref().contains(&format!("{{{{{INPUT}}}}}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bare_name_is_filled_in_and_only_once() {
        let filled = fill("{{a}} {{ a }} {{ {{a}}}", |name| Ok::<_, ()>(format!("{{{{{name}{name}}}}}")));
        assert_eq!(filled.unwrap(), "{{aa}} {{ a }} {{ {{aa}}}");
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        let step = |name, prompt| format!("[[step]]\nname = '{name}'\nagent = 'a'\nprompt = '{prompt}'\n");
        for (second, expected) in [
            (step("two", "{{two}}"), "line 8 (\"prompt = '{{two}}'\"): `{{two}}` isn't one of: input, one"),
            (step("one", "x"), "line 6"),
            (step("two words", "x"), "line 6"),
            (step("two", " "), "line 8"),
            (step("two", "x").replace("agent", "agnet"), "line 7"),
        ] {
            let said = Plan::parse("w", &(step("one", "{{input}}") + &second)).unwrap_err().to_string();
            assert!(said.contains(expected), "{said}");
        }
        assert_eq!(Plan::parse("w", "").unwrap_err().key(), "workflow-size");
    }
}
