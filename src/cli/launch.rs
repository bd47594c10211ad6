//! Starting a node, in this process or in the background.

use std::io::{BufRead, BufReader, IsTerminal};
use std::process::{Command, Stdio};

use tracing_subscriber::fmt::format::debug_fn;

use super::args::NodeOptions;
use super::output::{Output, inert};
use super::{Cli, Error, Result, open_workbench};
use crate::actors::{Host, News};
use crate::api::run_node;
use crate::home::config::Config;
use crate::locale::Fault;
use crate::model::access::Caller;
use crate::model::device::Role;
use crate::model::fault::Class;
use crate::model::id::RequestId;
use crate::model::reply::NodeView;
use crate::model::request::{Call, NodeStatus, parse_params};
use crate::phrase;

/// A larger log is set aside at the next start, in place of the one before.
const LOG_BYTES_MAX: u64 = 8 << 20;

/// What a detached node writes to the process that started it, as its only line.
type Verdict = std::result::Result<(), Fault>;

/// Plain `banz`.
pub fn bare(cli: &Cli) -> Result {
    let open = |node: &NodeView| open_workbench(cli.home.path(), &node.web_url);
    match cli.call(NodeStatus {}) {
        Ok(node) => welcome(cli, &node, false).map(|()| open(&node)),
        Err(Error::Here(fault)) if fault.class() == Class::Offline => foreground(cli, NodeOptions::default(), open),
        Err(error) => Err(error),
    }
}

pub fn foreground(cli: &Cli, options: NodeOptions, then: impl FnOnce(&NodeView)) -> Result {
    let greet = async |host: &Host| {
        let (id, language) = (RequestId(uuid::Uuid::new_v4()), cli.out.language);
        let status = host.call(Call { id, caller: Caller::Person, language, request: NodeStatus {}.into() }).await;
        if let Ok(node) = status.and_then(|json| parse_params(&json)) {
            _ = welcome(cli, &node, true);
            then(&node);
        }
    };
    Ok(serve(cli, options, greet)?)
}

pub fn detached(cli: &Cli, options: NodeOptions) -> Result {
    // Out of the terminal's reach, so that closing it doesn't end the node.
    _ = rustix::process::setsid();
    let outcome = serve(cli, options, async |_| _ = Output::json_lines([Verdict::Ok(())]));
    if outcome.is_err() {
        _ = Output::json_lines([&outcome]);
    }
    Ok(outcome?)
}

fn serve(cli: &Cli, options: NodeOptions, ready: impl AsyncFnOnce(&Host)) -> Verdict {
    let mut config = Config::load(&cli.home)?;
    config.node.listen = options.listen.unwrap_or(config.node.listen);
    config.node.web = options.web.unwrap_or(config.node.web);
    config.node.mdns &= !options.no_mdns;
    // A stranger's words can be in a message, and must not pass for a line of the log.
    let on_one_line = debug_fn(|out, field, value| match field.name() {
        "message" => write!(out, "{} ", inert(&format!("{value:?}")).replace('\n', "\\n")),
        name => write!(out, "{name}={} ", inert(&format!("{value:?}"))),
    });
    tracing_subscriber::fmt()
        .fmt_fields(on_one_line)
        .with_writer(std::io::stderr)
        .with_target(false)
        .log_internal_errors(false)
        .init();
    actix::System::new().block_on(run_node(
        cli.home.clone(),
        config,
        News { name: options.name, role: options.role },
        ready,
    ))
}

pub fn background(cli: &Cli, options: NodeOptions) -> Result {
    let log = cli.home.log();
    if log.metadata().is_ok_and(|file| file.len() > LOG_BYTES_MAX) {
        std::fs::rename(&log, log.with_extension("log.old"))?;
    }
    let mut node = Command::new(std::env::current_exe()?);
    node.args(["node", "run", "--detached", "--home"]).arg(cli.home.path());
    node.args(options.role.map(|role| format!("--role={role}")));
    node.args(options.name.map(|name| format!("--name={name}")));
    node.args(options.listen.map(|address| format!("--listen={address}")));
    node.args(options.web.map(|address| format!("--web={}", address.0)));
    node.args(options.no_mdns.then_some("--no-mdns"));
    node.current_dir("/").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(cli.home.append_to(&log)?);
    // A pipe that the node inherited would keep whoever started us waiting for its end.
    close_fds::set_fds_cloexec_threadsafe(3, &[]);
    let (mut node, mut line) = (node.spawn()?, String::new());
    BufReader::new(node.stdout.take().expect("it is piped")).read_line(&mut line)?;
    serde_json::from_str::<Verdict>(&line).map_err(|_| match node.wait().map(|status| status.code()) {
        Ok(None) => phrase!("store-crashed"),
        _ => phrase!("node-died", log = log.display()),
    })??;
    welcome(cli, &cli.call(NodeStatus {})?, false)
}

fn welcome(cli: &Cli, node: &NodeView, in_foreground: bool) -> Result {
    cli.out.show(node, |node| {
        let home = cli.home.path().display();
        cli.out.say(&phrase!("node-running", name = node.name, home = home))?;
        // What a service or a script prints is kept in a log, which is no place for the token.
        if std::io::stdout().is_terminal() {
            cli.out.say(&phrase!("workbench-at", url = node.web_url))?;
        }
        if in_foreground {
            cli.out.say(&phrase!("node-in-foreground"))?;
        }
        cli.out.say(&match node.role {
            Role::Computer => phrase!("next-steps", banz = command_name()),
            Role::Server => phrase!("next-steps-on-server", banz = command_name()),
        })
    })
}

/// How to run this very program, as after `cargo run`, when it isn't on `PATH`.
fn command_name() -> String {
    match (std::env::current_exe(), which::which("banz").map(std::fs::canonicalize)) {
        (Ok(this), Ok(Ok(found))) if this == found => "banz".into(),
        (this, _) => this.map_or("banz".into(), |path| path.display().to_string()),
    }
}
