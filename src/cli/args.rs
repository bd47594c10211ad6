//! The commands and their flags. Their help is in `locales/`, so there are no doc comments here.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, ArgGroup, Parser, Subcommand};

use crate::home::config::Loopback;
use crate::model::Word;
use crate::model::agent::{EngineEdit, Mode, Program};
use crate::model::device::Role;
use crate::model::secretary::Level;
use crate::model::session::WorkStatus;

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

#[derive(Subcommand)]
pub enum Config {
    Check,
    Defaults,
}

fn word<W: Word + Send + Sync>() -> impl TypedValueParser<Value = W> {
    PossibleValuesParser::new(W::ALL.iter().map(|value| value.word()))
        .try_map(|word| W::from_word(&word).ok_or("unknown value"))
}

fn loopback(text: &str) -> Result<Loopback, String> {
    Ok(text.parse::<SocketAddr>().map_err(|error| error.to_string())?.try_into()?)
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&seconds| (0.0..=1e9).contains(&seconds)).ok_or("expected a number from 0 up")
}

/// In seconds.
fn time_or_never(text: &str) -> Result<u64, &'static str> {
    let time = || text.parse::<jiff::SignedDuration>().ok()?.as_secs().try_into().ok().filter(|&seconds| seconds > 0);
    matches!(text, "0" | "off" | "never")
        .then_some(0)
        .or_else(time)
        .ok_or(r#"expected a time such as 90s, 30m or 8h, or "off""#)
}
