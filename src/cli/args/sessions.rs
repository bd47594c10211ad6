//! The arguments of `session` and `inbox`.

use std::path::PathBuf;

use clap::{ArgGroup, Subcommand};

use super::word;
use crate::model::agent::Mode;
use crate::model::session::WorkStatus;

#[derive(Subcommand)]
pub enum Session {
    New {
        agent: Option<String>,
        text: Option<String>,
        #[arg(long, value_name = "FILE", requires = "text")]
        attach: Vec<PathBuf>,
        #[arg(long)]
        worktree: bool,
    },
    Send {
        session: String,
        text: String,
        #[arg(long, value_name = "FILE")]
        attach: Vec<PathBuf>,
        #[arg(long)]
        steer: bool,
    },
    Commands {
        session: String,
    },
    Attach {
        session: String,
    },
    Log {
        session: String,
        #[arg(long, value_name = "N")]
        last: Option<u64>,
        #[arg(long, value_name = "SEQ", conflicts_with = "last")]
        from: Option<u64>,
        #[arg(long, short)]
        follow: bool,
    },
    Import {
        agent: String,
        conversation: Option<String>,
    },
    Diff {
        session: String,
    },
    Wait {
        session: String,
        #[arg(long, value_name = "SECONDS", value_parser = seconds)]
        timeout: Option<f64>,
    },
    Show {
        session: String,
    },
    List {
        #[arg(long, value_name = "N")]
        last: Option<usize>,
        #[arg(long, value_parser = word::<WorkStatus>())]
        status: Option<WorkStatus>,
        #[arg(long)]
        label: Option<String>,
        #[arg(long)]
        archived: bool,
    },
    Board {
        #[arg(long)]
        label: Option<String>,
    },
    Rename {
        session: String,
        title: String,
    },
    Mark {
        session: String,
        #[arg(long, value_parser = word::<WorkStatus>(), required_unless_present_any = ["label", "unlabel"])]
        status: Option<WorkStatus>,
        #[arg(long)]
        label: Vec<String>,
        #[arg(long, value_name = "LABEL")]
        unlabel: Vec<String>,
    },
    Fork {
        session: String,
    },
    Archive {
        session: String,
    },
    Move {
        session: String,
        #[arg(long = "to", value_name = "DEVICE")]
        member: String,
    },
    Restore {
        session: String,
    },
    Delete {
        session: String,
    },
    #[command(group = ArgGroup::new("change").required(true).multiple(true).args(["model", "effort", "mode"]))]
    Set {
        session: String,
        #[arg(long)]
        model: Option<String>,
        #[arg(long)]
        effort: Option<String>,
        #[arg(long, value_parser = word::<Mode>())]
        mode: Option<Mode>,
    },
    Interrupt {
        session: String,
    },
    Stop {
        session: String,
    },
    Resume {
        session: String,
    },
    CarryOn {
        session: String,
        #[arg(long)]
        off: bool,
    },
}

#[derive(Subcommand)]
pub enum Inbox {
    List,
    Show {
        item: String,
    },
    Allow {
        item: String,
        #[arg(long)]
        for_session: bool,
    },
    Deny {
        item: String,
        reason: Option<String>,
    },
    Answer {
        item: String,
        text: String,
    },
    Done {
        item: String,
    },
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&seconds| (0.0..=1e9).contains(&seconds)).ok_or("expected a number from 0 up")
}
