//! The arguments of `secretary`.

use std::path::PathBuf;

use clap::Subcommand;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{EngineOptions, word};
use crate::model::Word;
use crate::model::agent::Mode;
use crate::model::secretary::Level;

#[derive(Subcommand)]
pub enum Secretary {
    Enable {
        #[arg(long)]
        device: Option<String>,
        #[command(flatten)]
        options: SecretaryOptions,
    },
    #[command(arg_required_else_help = true)]
    Set(SecretarySettings),
    Disable,
    Status,
    Open,
    Say {
        text: String,
    },
    Board,
    Hand {
        #[arg(value_name = "ID")]
        target: String,
    },
    Take {
        #[arg(value_name = "ID")]
        target: String,
    },
    Follow {
        session: String,
    },
    Unfollow {
        session: String,
    },
    Recap,
    Ledger {
        #[arg(long, value_name = "N")]
        last: Option<usize>,
    },
    Rotate,
    Restart,
    Stop,
    Profiles {
        #[command(subcommand)]
        command: Option<Handoff>,
    },
}

#[derive(clap::Args)]
pub struct SecretaryOptions {
    #[command(flatten)]
    pub engine: EngineOptions,
    #[arg(long, value_parser = word::<Level>())]
    pub level: Option<Level>,
}

#[derive(clap::Args)]
pub struct SecretarySettings {
    #[command(flatten)]
    pub options: SecretaryOptions,
    #[arg(long = "mode", value_name = "MODE", value_parser = PossibleValuesParser::new(["plan", "ask"]).map(|it| Mode::from_word(&it).unwrap_or(Mode::Plan)))]
    pub tools: Option<Mode>,
    #[arg(long)]
    pub name: Option<String>,
    #[arg(long)]
    pub signs: Option<bool>,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub instructions: Option<String>,
    #[arg(long, value_name = "TIME", value_parser = time_or_never)]
    pub rotate_after: Option<u64>,
    #[arg(long, value_name = "TIME", value_parser = time_or_never)]
    pub recap_after: Option<u64>,
}

#[derive(Subcommand)]
pub enum Handoff {
    Show {
        name: String,
    },
    Use {
        name: String,
    },
    Explain {
        name: Option<String>,
        #[arg(long, conflicts_with = "name")]
        file: Option<PathBuf>,
    },
    Try {
        name: Option<String>,
        #[arg(long, conflicts_with = "name")]
        file: Option<PathBuf>,
        #[arg(long, value_name = "N")]
        last: Option<usize>,
    },
    Edit {
        name: String,
        #[arg(long)]
        file: Option<PathBuf>,
        #[arg(long = "use")]
        activate: bool,
    },
    Copy {
        name: String,
        new: String,
    },
    Delete {
        name: String,
    },
}

/// In seconds.
fn time_or_never(text: &str) -> Result<u64, &'static str> {
    let time = || text.parse::<jiff::SignedDuration>().ok()?.as_secs().try_into().ok().filter(|&seconds| seconds > 0);
    matches!(text, "0" | "off" | "never")
        .then_some(0)
        .or_else(time)
        .ok_or(r#"expected a time such as 90s, 30m or 8h, or "off""#)
}
