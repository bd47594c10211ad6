//! The command line: arguments and printing.
//!
//! Invariant: it is a client of the API, and never opens the store.

mod agent;
mod args;
mod attach;
mod choices;
mod client;
mod handoff;
mod help;
mod inbox;
mod launch;
mod markdown;
mod memory;
mod node;
mod output;
mod pending;
mod people;
mod program;
mod reports;
mod secretary;
mod service;
mod session;
mod transcript;
mod upload;
mod web;
mod workflow;

use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::process::ExitCode;

use self::args::{Args, Command};
use self::client::Client;
use self::output::Output;
pub use self::web::open_workbench;
use crate::home::{Home, read_text};
use crate::locale::{Fault, Language};
use crate::model::reply::Failure;
use crate::model::request::Method;
use crate::model::text::TEXT_BYTES_MAX;
use crate::phrase;

enum Error {
    Here(Fault),
    FromNode(Failure),
    /// Whoever read the output has had enough, which is no failure.
    ClosedPipe,
}

type Result<T = ()> = std::result::Result<T, Error>;

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Here(fault)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::ClosedPipe
        } else {
            phrase!("io-error", detail = error).into()
        }
    }
}

pub fn main() -> ExitCode {
    let language = Language::of_system();
    let args = help::parse(language);
    let out = Output { language, json: args.json };
    match run(args, out) {
        Ok(()) | Err(Error::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Error::Here(fault)) => out.error(&Failure::new(&fault, language)),
        Err(Error::FromNode(failure)) => out.error(&failure),
    }
    ExitCode::FAILURE
}

fn run(args: Args, out: Output) -> Result {
    let cli = Cli { home: Home::locate(args.home)?, yes: args.yes, out };
    match args.command {
        None => launch::bare(&cli),
        Some(Command::Node(command)) => node::run(&cli, command),
        Some(Command::Contact(command)) => people::contact(&cli, command),
        Some(Command::Chat(command)) => people::chat(&cli, command),
        Some(Command::Org(command)) => people::org(&cli, command),
        Some(Command::Pending(command)) => pending::run(&cli, command),
        Some(Command::Account(args::Account::Name { name })) => node::name_account(&cli, name),
        Some(Command::Config(command)) => node::config(&cli, command),
        Some(Command::Program(command)) => program::run(&cli, command),
        Some(Command::Profile(command)) => program::profile(&cli, command),
        Some(Command::Agent(command)) => agent::run(&cli, command),
        Some(Command::Session(command)) => session::run(&cli, command),
        Some(Command::Inbox(command)) => inbox::run(&cli, command),
        Some(Command::Secretary(command)) => secretary::run(&cli, command),
        Some(Command::Memory(command)) => memory::run(&cli, command),
        Some(Command::Workflow(command)) => workflow::run(&cli, command),
        Some(Command::Usage { days, by }) => reports::usage(&cli, days, by),
        Some(Command::Search { words, last }) => reports::search(&cli, words, last),
        Some(Command::Doctor) => reports::doctor(&cli),
        Some(Command::Backup { backup }) => node::back_up(&cli, &backup),
        Some(Command::Restore { backup }) => node::restore(&cli, &backup),
        Some(Command::Completions { shell }) => help::completions(out, shell),
        Some(Command::Man { pages }) => help::man(out, &pages),
    }
}

struct Cli {
    home: Home,
    yes: bool,
    out: Output,
}

impl Cli {
    fn connect(&self) -> Result<Client> {
        Client::connect(&self.home, self.out.language)
    }

    fn call<M: Method>(&self, request: M) -> Result<M::Reply> {
        self.connect()?.call(&request)
    }

    fn go_on(&self, failure: &Failure) -> String {
        format!("{} {}", failure.message, self.out.language.say(&phrase!("ask-go-on")))
    }

    /// The node says what needs confirming. `request` is made with whether the person has.
    fn call_confirming<M: Method>(&self, request: impl Fn(bool) -> M) -> Result<M::Reply> {
        match self.call(request(self.yes)) {
            Err(Error::FromNode(failure)) if failure.wants_confirmation() && io::stdin().is_terminal() => {
                self.out.prompt(&format!("{} ", self.go_on(&failure)));
                let mut line = String::new();
                io::stdin().read_line(&mut line)?;
                if is_yes(&line) { self.call(request(true)) } else { Err(phrase!("cancelled").into()) }
            }
            outcome => outcome,
        }
    }
}

fn is_yes(line: &str) -> bool {
    matches!(line.trim().to_lowercase().as_str(), "y" | "yes" | "是")
}

/// A text argument: `-` reads standard input.
fn text(argument: String) -> Result<String> {
    if argument != "-" {
        return Ok(argument);
    }
    let mut bytes = Vec::new();
    io::stdin().take(TEXT_BYTES_MAX as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > TEXT_BYTES_MAX {
        return Err(phrase!("message-too-long", max = TEXT_BYTES_MAX).into());
    }
    let text = str::from_utf8(&bytes).map_err(|_| phrase!("stdin-not-utf8"))?;
    Ok(text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).into())
}

/// A file argument: `-` reads standard input.
fn file_text(path: &Path) -> Result<String> {
    if path == "-" { text("-".into()) } else { Ok(read_text(path)?) }
}
