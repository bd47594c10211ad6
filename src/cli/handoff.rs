//! `banz secretary profiles`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::Command;

use super::args::Handoff;
use super::output::{ATTENTION, PLAIN, wrapped};
use super::{Cli, Error, Result, file_text};
use crate::model::handoff::TEMPLATE;
use crate::model::id::short;
use crate::model::reply::{Explanation, Failure, HandoffView, Trial};
use crate::model::request::{
    HandoffCopy, HandoffDelete, HandoffExplain, HandoffList, HandoffSave, HandoffShow, HandoffTry, SecretarySet,
};
use crate::model::text::{check_name, headline};
use crate::phrase;

pub fn run(cli: &Cli, command: Option<Handoff>) -> Result {
    let out = cli.out;
    let rules = |file: Option<PathBuf>| file.as_deref().map(file_text).transpose();
    match command {
        None => out.show(&cli.call(HandoffList {})?, |profiles| {
            let row = |it: &HandoffView| {
                let marks = [(it.active, "in-use-now"), (it.suggested, "drafted"), (it.builtin, "built-in")];
                let mark = marks.into_iter().find(|(holds, _)| *holds).map(|(_, label)| out.label(label));
                [it.name.clone(), mark.unwrap_or_default(), headline(&it.description)]
            };
            out.table(["name", "state", "description"], profiles.iter().map(row), &phrase!("nothing"))
        }),
        Some(Handoff::Show { name }) => {
            out.show(&cli.call(HandoffShow { name })?, |it| out.line(PLAIN, it.rules.trim_end()))
        }
        Some(Handoff::Use { name }) => {
            let pending = cli.call(SecretarySet { handoff: Some(name.clone()), ..SecretarySet::nothing() })?.pending;
            out.show(&cli.call(HandoffShow { name })?, |profile| {
                pending.iter().try_for_each(|device| out.say(&phrase!("secretary-change-pending", device = device)))?;
                describe(cli, profile)
            })
        }
        Some(Handoff::Explain { name, file }) => {
            out.show(&cli.call(HandoffExplain { name, rules: rules(file)? })?, |it| explain(cli, it))
        }
        Some(Handoff::Try { name, file, last }) => {
            out.show(&cli.call(HandoffTry { name, rules: rules(file)?, limit: last })?, |trials| {
                let row = |it: &Trial| {
                    let from = if it.facts.agent.is_empty() { &it.facts.last_from } else { &it.facts.agent };
                    let rule = it.rule.map(|number| number.to_string()).unwrap_or_default();
                    [
                        short(it.id),
                        out.word(it.facts.kind),
                        from.clone(),
                        out.word(it.verdict),
                        rule,
                        out.word(it.fate),
                        it.title.clone(),
                    ]
                };
                out.table(
                    ["id", "kind", "from", "would", "rule", "was", "title"],
                    trials.iter().map(row),
                    &phrase!("no-past-items"),
                )
            })
        }
        Some(Handoff::Copy { name, new }) => {
            out.report(&cli.call(HandoffCopy { name, to: new })?, |copy| phrase!("handoff-copied", name = copy.name))
        }
        Some(Handoff::Delete { name }) => {
            let done = cli.call_confirming(|confirmed| HandoffDelete { name: name.clone(), confirmed })?;
            out.report(&done, |_| phrase!("agent-gone", name = name))
        }
        Some(Handoff::Edit { name, file, activate }) => {
            let saved = match rules(file)? {
                Some(rules) => cli.call(HandoffSave { name, rules, base_revision: None, activate })?,
                None => edit(cli, name, activate)?,
            };
            out.show(&saved, |profile| describe(cli, profile))
        }
    }
}

fn describe(cli: &Cli, profile: &HandoffView) -> Result {
    let name = profile.name.clone();
    cli.out.say(&if profile.active {
        phrase!("handoff-chosen", name = name)
    } else {
        phrase!("handoff-saved", name = name)
    })?;
    explain(cli, &cli.call(HandoffExplain { name: Some(name), rules: None })?)
}

fn explain(cli: &Cli, explanation: &Explanation) -> Result {
    cli.out.line(PLAIN, &wrapped(&explanation.text, ""))?;
    explanation.doubts.iter().try_for_each(|doubt| cli.out.line(ATTENTION, doubt))
}

/// What the person typed is never lost: if it can't be saved, its file stays.
fn edit(cli: &Cli, name: String, activate: bool) -> Result<HandoffView> {
    check_name(&name)?;
    let (start, base_revision) = match cli.call(HandoffList {})?.into_iter().find(|profile| profile.name == name) {
        Some(profile) if profile.builtin => return Err(phrase!("handoff-built-in", name = name).into()),
        Some(profile) => (profile.rules, Some(profile.revision)),
        None => (TEMPLATE.into(), Some(0)),
    };
    let mut draft = tempfile::Builder::new().prefix("banz-").suffix(".toml").tempfile()?.into_temp_path();
    std::fs::write(&draft, start)?;
    let editor = ["VISUAL", "EDITOR"].iter().find_map(|name| std::env::var(name).ok().filter(|it| !it.is_empty()));
    let editor = editor.or(std::io::stdin().is_terminal().then(|| "vi".into())).ok_or_else(|| phrase!("no-editor"))?;
    // As with git, the variable is a piece of shell, and can hold arguments.
    if !Command::new("sh").args(["-c", &format!(r#"{editor} "$0""#)]).arg(&draft).status()?.success() {
        return Err(phrase!("editor-failed", editor = editor).into());
    }
    let save = || cli.call(HandoffSave { name: name.clone(), rules: file_text(&draft)?, base_revision, activate });
    save().map_err(|error| {
        draft.disable_cleanup(true);
        let kept = phrase!("handoff-draft-kept", name = name, path = draft.display());
        match error {
            Error::FromNode(failure) => Error::FromNode(Failure { hint: Some(cli.out.language.say(&kept)), ..failure }),
            error => {
                cli.out.prompt(&(cli.out.language.say(&kept) + "\n"));
                error
            }
        }
    })
}
