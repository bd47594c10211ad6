//! The arguments of `node`, `account`, `pending` and `config`.

use std::net::SocketAddr;

use clap::Subcommand;

use super::{EngineOptions, word};
use crate::home::config::Loopback;
use crate::model::device::Role;

#[derive(Subcommand)]
pub enum Node {
    Start(NodeOptions),
    Run {
        #[command(flatten)]
        options: NodeOptions,
        #[arg(long, hide = true)]
        detached: bool,
    },
    Stop,
    Status,
    List,
    Invite,
    Join {
        code: String,
        #[arg(long, value_name = "IP:PORT")]
        addr: Option<SocketAddr>,
    },
    Rename {
        name: String,
        #[arg(long = "device", value_name = "DEVICE")]
        which: Option<String>,
    },
    Remove {
        #[arg(value_name = "DEVICE")]
        member: String,
    },
    Sync,
    #[command(subcommand)]
    Web(Web),
    #[command(subcommand)]
    Service(Service),
    Migrate {
        #[arg(long, value_name = "DEVICE")]
        to: Option<String>,
        #[command(flatten)]
        engine: EngineOptions,
        #[arg(long)]
        force: bool,
    },
}

#[derive(Subcommand)]
pub enum Service {
    Install,
    Uninstall,
}

#[derive(Subcommand)]
pub enum Web {
    Invite {
        #[arg(long)]
        name: Option<String>,
    },
    List,
    Revoke {
        browser: String,
    },
}

#[derive(Default, clap::Args)]
pub struct NodeOptions {
    #[arg(long)]
    pub name: Option<String>,
    #[arg(long, value_name = "IP:PORT")]
    pub listen: Option<SocketAddr>,
    #[arg(long, value_name = "IP:PORT", value_parser = loopback)]
    pub web: Option<Loopback>,
    #[arg(long)]
    pub no_mdns: bool,
    #[arg(long, value_parser = word::<Role>())]
    pub role: Option<Role>,
}

#[derive(Subcommand)]
pub enum Pending {
    List,
    Keep { edit: String },
    Drop { edit: String },
}

#[derive(Subcommand)]
pub enum Account {
    Name { name: String },
}

#[derive(Subcommand)]
pub enum Config {
    Check,
    Defaults,
}

fn loopback(text: &str) -> Result<Loopback, String> {
    Ok(text.parse::<SocketAddr>().map_err(|error| error.to_string())?.try_into()?)
}
