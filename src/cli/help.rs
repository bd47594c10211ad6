//! Help in the user's language. `help-node-start` describes `node start`; an argument's help is
//! that message's attribute, or else the attribute of `help-arguments`.

use clap::{Command, CommandFactory, FromArgMatches, Parser};

use super::args::Args;
use crate::locale::{Language, Phrase};

/// Exits with help or a usage error, if that is what the arguments come to.
pub fn parse(language: Language) -> Args {
    // The words are only looked up when they will be shown.
    Args::try_parse().unwrap_or_else(|_| {
        Args::from_arg_matches(&described(Args::command(), "help", language).get_matches())
            .unwrap_or_else(|error| error.exit())
    })
}

fn described(command: Command, key: &str, language: Language) -> Command {
    let words =
        |key: &str, attribute: Option<&str>| language.format(&Phrase::new(key.to_owned(), Vec::new()), attribute);
    command
        .about(words(key, None).unwrap_or_default())
        .mut_args(|arg| {
            let name = arg.get_id().as_str().replace('_', "-");
            arg.help(words(key, Some(&name)).or_else(|| words("help-arguments", Some(&name))).unwrap_or_default())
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
