//! The arguments of `memory`, `workflow` and `usage`.

use std::path::PathBuf;

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Workflow {
    Save {
        name: String,
        #[arg(value_name = "FILE")]
        steps: PathBuf,
        #[arg(long)]
        publish: bool,
    },
    Publish {
        name: String,
    },
    List,
    Show {
        name: String,
    },
    Delete {
        name: String,
    },
    Run {
        name: String,
        input: Option<String>,
        #[arg(long)]
        wait: bool,
    },
    Runs {
        #[arg(long, value_name = "N")]
        last: Option<usize>,
    },
    Status {
        run: String,
        #[arg(long)]
        wait: bool,
    },
    Cancel {
        run: String,
    },
}

#[derive(Clone, clap::ValueEnum)]
pub enum Breakdown {
    Day,
    Agent,
    Session,
    Model,
    Device,
}

#[derive(Subcommand)]
pub enum Memory {
    Note {
        #[arg(long)]
        title: Option<String>,
        #[arg(long = "session", value_name = "SESSION")]
        of_session: Option<String>,
        text: String,
    },
    List {
        #[arg(long = "session", value_name = "SESSION")]
        for_one: Option<String>,
    },
    Review,
    Accept {
        memory: String,
        #[arg(long)]
        keep_both: bool,
    },
    Edit {
        memory: String,
        #[arg(long)]
        title: Option<String>,
        #[arg(required_unless_present = "title")]
        text: Option<String>,
    },
    Delete {
        memory: String,
    },
}
