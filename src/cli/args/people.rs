//! The arguments of `contact`, `chat` and `org`.

use std::net::SocketAddr;

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Contact {
    Invite {
        #[arg(long = "name", value_name = "NAME")]
        known_as: Option<String>,
    },
    Add {
        code: String,
        #[arg(long, value_name = "IP:PORT")]
        addr: Option<SocketAddr>,
        #[arg(long = "name", value_name = "NAME")]
        known_as: Option<String>,
    },
    List {
        #[arg(long)]
        all: bool,
    },
    Rename {
        contact: String,
        name: String,
    },
    Remove {
        contact: String,
    },
}

#[derive(Subcommand)]
pub enum Chat {
    Send {
        contact: String,
        text: String,
    },
    Log {
        contact: String,
        #[arg(long, value_name = "N")]
        last: Option<usize>,
    },
}

#[derive(Subcommand)]
pub enum Org {
    Create {
        name: String,
        contacts: Vec<String>,
    },
    Add {
        org: String,
        #[arg(required = true)]
        contacts: Vec<String>,
    },
    Remove {
        org: String,
        #[arg(required = true)]
        contacts: Vec<String>,
    },
    Rename {
        org: String,
        name: String,
    },
    List,
    Delete {
        org: String,
    },
}
