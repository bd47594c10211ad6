//! Help in the user's language. `help-node-start` describes `node start`, and the attributes of
//! `help-arguments` describe the arguments.

use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{Command, CommandFactory, Parser};

use super::Result;
use super::args::Args;
use super::output::Output;
use crate::home::file_fault;
use crate::locale::{Fault, Language, Phrase};
use crate::model::reply::{Done, Failure};
use crate::phrase;

/// Exits with help or a usage error, if that is what the arguments come to.
pub fn parse(language: Language) -> Args {
    // The words are only looked up when they will be shown.
    Args::try_parse().unwrap_or_else(|_| {
        let error = described(Args::command(), "help", language).try_get_matches().expect_err("it failed before");
        // clap's own words are English. Its details, which are mostly commands, follow ours.
        if let Some(fault) = usage_fault(&error).filter(|_| language != Language::English) {
            Output { language, json: false }.error(&Failure::new(&fault, language));
        }
        error.exit()
    })
}

pub fn completions(out: Output, shell: clap_complete::Shell) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut described(Args::command(), "help", out.language), "banz", &mut script);
    out.write(&String::from_utf8_lossy(&script))
}

/// One page for each command.
pub fn man(out: Output, folder: &Path) -> Result {
    let pages = described(Args::command(), "help", out.language);
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(pages, folder))
        .map_err(file_fault(folder))?;
    out.report(&Done {}, |_| phrase!("man-written", path = folder.display()))
}

fn usage_fault(error: &clap::Error) -> Option<Fault> {
    let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let argument = part(ContextKind::InvalidArg);
    Some(match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand | ErrorKind::DisplayVersion => {
            return None;
        }
        ErrorKind::MissingRequiredArgument => phrase!("usage-missing", argument = argument),
        ErrorKind::InvalidSubcommand => phrase!("usage-unknown", argument = part(ContextKind::InvalidSubcommand)),
        ErrorKind::UnknownArgument => phrase!("usage-unknown", argument = argument),
        _ => phrase!("usage-wrong", argument = argument),
    })
}

fn described(command: Command, key: &str, language: Language) -> Command {
    let words =
        |key: &str, attribute: Option<&str>| language.format(&Phrase::new(key.to_owned(), Vec::new()), attribute);
    let heading = |name| words("help-headings", Some(name)).unwrap_or_default();
    let style = *command.get_styles().get_header();
    command
        .about(words(key, None).unwrap_or_default())
        .help_template(format!("{{about}}\n\n{style}{}:{style:#} {{usage}}\n\n{{all-args}}", heading("usage")))
        .subcommand_help_heading(heading("commands"))
        .mut_args(|arg| {
            let name = arg.get_id().as_str().replace('_', "-");
            let section = heading(if arg.is_positional() { "arguments" } else { "options" });
            arg.help(words("help-arguments", Some(&name)).unwrap_or_default()).help_heading(section)
        })
        .mut_subcommands(|child| {
            let key = format!("{key}-{}", child.get_name());
            described(child, &key, language)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(command: &Command) {
        assert_ne!(command.get_about().unwrap().to_string(), "", "{}", command.get_name());
        for arg in command.get_arguments().filter(|arg| !arg.is_hide_set()) {
            assert_ne!(arg.get_help().unwrap().to_string(), "", "{} {}", command.get_name(), arg.get_id());
        }
        command.get_subcommands().for_each(check);
    }

    #[test]
    fn every_command_and_argument_has_help_in_both_languages() {
        Args::command().debug_assert();
        for language in [Language::English, Language::Chinese] {
            check(&described(Args::command(), "help", language));
        }
    }
}
