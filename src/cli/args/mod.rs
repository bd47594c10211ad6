//! The commands and their flags. Their help is in `locales/`, so there are no doc comments here.

mod agents;
mod node;
mod people;
mod secretary;
mod sessions;
mod workday;

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Parser, Subcommand};

pub use self::agents::*;
pub use self::node::*;
pub use self::people::*;
pub use self::secretary::*;
pub use self::sessions::*;
pub use self::workday::*;
use crate::model::Word;

#[derive(Parser)]
#[command(
    name = "banz",
    version,
    disable_help_subcommand = true,
    disable_help_flag = true,
    disable_version_flag = true
)]
pub struct Args {
    #[arg(long, global = true, env = "BANZ_HOME", hide_env = true, value_name = "DIR", display_order = 900)]
    pub home: Option<PathBuf>,
    #[arg(long, global = true, display_order = 901)]
    pub json: bool,
    #[arg(long, short, global = true, display_order = 902)]
    pub yes: bool,
    #[arg(long, short, global = true, display_order = 903, action = ArgAction::Help)]
    help: Option<bool>,
    #[arg(long, short = 'V', display_order = 904, action = ArgAction::Version)]
    version: Option<bool>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(subcommand)]
    Node(Node),
    #[command(subcommand)]
    Agent(Agent),
    #[command(subcommand)]
    Session(Session),
    #[command(subcommand)]
    Inbox(Inbox),
    #[command(subcommand)]
    Secretary(Secretary),
    #[command(subcommand)]
    Contact(Contact),
    #[command(subcommand)]
    Chat(Chat),
    #[command(subcommand)]
    Org(Org),
    #[command(subcommand)]
    Pending(Pending),
    #[command(subcommand)]
    Account(Account),
    #[command(subcommand)]
    Program(Programs),
    #[command(subcommand)]
    Profile(Profile),
    #[command(subcommand)]
    Config(Config),
    #[command(subcommand)]
    Memory(Memory),
    #[command(subcommand)]
    Workflow(Workflow),
    Usage {
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
        days: Option<u16>,
        #[arg(long, value_enum, default_value = "day")]
        by: Breakdown,
    },
    Search {
        #[arg(required = true, value_name = "TEXT")]
        words: Vec<String>,
        #[arg(long, value_name = "N")]
        last: Option<usize>,
    },
    Doctor,
    Backup {
        #[arg(value_name = "FILE")]
        backup: PathBuf,
    },
    Restore {
        #[arg(value_name = "FILE")]
        backup: PathBuf,
    },
    Completions {
        shell: clap_complete::Shell,
    },
    Man {
        #[arg(value_name = "DIR")]
        pages: PathBuf,
    },
}

fn word<W: Word + Send + Sync>() -> impl TypedValueParser<Value = W> {
    PossibleValuesParser::new(W::ALL.iter().map(|value| value.word()))
        .try_map(|word| W::from_word(&word).ok_or("unknown value"))
}
