//! The arguments of `agent`, `program` and `profile`.

use std::path::PathBuf;

use clap::{ArgGroup, Subcommand};

use super::word;
use crate::model::agent::{EngineEdit, Mode, Program};

#[derive(Clone, clap::Args)]
pub struct EngineOptions {
    #[arg(long)]
    program: Option<Program>,
    #[arg(long)]
    profile: Option<String>,
    #[arg(long)]
    model: Option<String>,
    #[arg(long)]
    effort: Option<String>,
}

impl From<EngineOptions> for EngineEdit {
    fn from(EngineOptions { program, profile, model, effort }: EngineOptions) -> Self {
        Self { program, profile, model, effort }
    }
}

const AGENT_FIELDS: [&str; 12] = [
    "name",
    "folder",
    "program",
    "profile",
    "model",
    "effort",
    "mode",
    "trust",
    "instructions",
    "description",
    "skill",
    "share",
];

#[derive(Subcommand)]
pub enum Agent {
    #[command(mut_arg("folder", |arg| arg.required(true)), mut_arg("program", |arg| arg.required(true)))]
    Create {
        name: String,
        #[command(flatten)]
        options: AgentOptions,
    },
    #[command(group = ArgGroup::new("change").required(true).multiple(true).args(AGENT_FIELDS))]
    Set {
        agent: String,
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        options: AgentOptions,
        #[arg(long, value_name = "N")]
        base_revision: Option<u64>,
    },
    Show {
        agent: String,
    },
    Skills {
        agent: String,
    },
    List,
    Delete {
        agent: String,
    },
}

#[derive(clap::Args)]
pub struct AgentOptions {
    #[arg(long, value_name = "DIR")]
    pub folder: Option<PathBuf>,
    #[command(flatten)]
    pub engine: EngineOptions,
    #[arg(long, value_parser = word::<Mode>())]
    pub mode: Option<Mode>,
    #[arg(long)]
    pub trust: Option<bool>,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub instructions: Option<String>,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub description: Option<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub skill: Vec<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub share: Vec<String>,
}

#[derive(Subcommand)]
pub enum Programs {
    List,
    Models {
        program: Program,
        #[arg(long)]
        profile: Option<String>,
    },
    Skills {
        program: Program,
        #[arg(long, value_name = "DIR")]
        folder: Option<PathBuf>,
    },
}

#[derive(Subcommand)]
pub enum Profile {
    Create {
        name: String,
        #[arg(long)]
        program: Program,
        #[arg(long, value_name = "URL")]
        base_url: String,
        #[arg(long, required = true)]
        key_stdin: bool,
        #[arg(long)]
        model: Option<String>,
    },
    #[command(group = ArgGroup::new("change").required(true).multiple(true).args(["base_url", "key_stdin", "model"]))]
    Set {
        name: String,
        #[arg(long, value_name = "URL")]
        base_url: Option<String>,
        #[arg(long)]
        key_stdin: bool,
        #[arg(long)]
        model: Option<String>,
    },
    Copy {
        name: String,
        new: String,
    },
    List,
    Delete {
        name: String,
    },
}
