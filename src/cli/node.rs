//! `banz node` and `banz config`.

use std::io::IsTerminal;
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::args::{Config, Node};
use super::output::{Output, PLAIN, TROUBLE};
use super::{Cli, Result, launch};
use crate::home::config;
use crate::model::device::Role;
use crate::model::id::short;
use crate::model::reply::{DeviceView, Done, HistoryView, Invitation};
use crate::model::request::{
    AccountName, NodeBackup, NodeHistory, NodeInvite, NodeJoin, NodeList, NodeMigrate, NodeRemove, NodeRename,
    NodeStatus, NodeStop,
};
use crate::model::text::listed;
use crate::phrase;

pub fn run(cli: &Cli, command: Node) -> Result {
    let out = cli.out;
    match command {
        Node::Start(options) => launch::background(cli, options),
        Node::Run { options, detached: true } => launch::detached(cli, options),
        Node::Run { options, detached: false } => launch::foreground(cli, options, |_| {}),
        Node::Stop => {
            let mut client = cli.connect()?;
            let done = client.call(&NodeStop {})?;
            client.wait_for_exit();
            out.report(&done, |_| phrase!("node-stopped"))
        }
        Node::Status => out.show(&cli.call(NodeStatus {})?, |node| {
            out.fields([
                ("name", node.name.clone()),
                ("id", node.id.to_string()),
                ("owner", node.account.clone().unwrap_or_default()),
                ("role", out.word(node.role)),
                ("version", node.version.clone()),
                ("pid", node.pid.to_string()),
                ("listen", node.listen.to_string()),
                ("api", node.web_url.clone()),
            ])?;
            node.problems.iter().try_for_each(|problem| out.line(TROUBLE, problem))
        }),
        Node::List => out.show(&cli.call(NodeList {})?, |devices| {
            let row = |device: &DeviceView| {
                let state = match device {
                    DeviceView { this: true, .. } => "this-device",
                    DeviceView { online: true, .. } => "online",
                    DeviceView { online: false, .. } => "offline",
                };
                let relayed =
                    device.via.as_ref().map(|server| out.language.say(&phrase!("online-via", device = server)));
                [device.name.clone(), short(device.id), out.word(device.role), relayed.unwrap_or(out.label(state))]
            };
            out.table(["name", "id", "role", "state"], devices.iter().map(row), &phrase!("nothing"))?;
            cli.call(NodeStatus {})?.problems.iter().try_for_each(|problem| out.line(TROUBLE, problem))
        }),
        Node::Invite => out.show(&cli.call(NodeInvite {})?, |invitation| {
            out.say(&phrase!("invite-intro", minutes = invitation.valid_seconds.div_ceil(60)))?;
            list_ways_in(out, "node join", invitation)
        }),
        Node::Join { code, addr } => {
            let inviter = cli.call_confirming(|confirmed| NodeJoin { code: code.clone(), address: addr, confirmed })?;
            out.show(&inviter, |inviter| {
                out.say(&phrase!("joined", device = inviter.name))?;
                let servers = cli.call(NodeList {})?.into_iter().filter(|device| device.role == Role::Server);
                servers
                    .map(|server| phrase!("server-holds-history", device = server.name))
                    .try_for_each(|it| out.say(&it))?;
                if std::io::stderr().is_terminal() { await_history(cli).map(drop) } else { Ok(()) }
            })
        }
        Node::Sync => out.show(&await_history(cli)?, |_| {
            let off = listed(cli.call(NodeList {})?.iter().filter(|device| !device.online).map(|device| &device.name));
            out.say(&if off.is_empty() { phrase!("history-here") } else { phrase!("history-but-for", devices = off) })
        }),
        Node::Service(command) => super::service::run(cli, command),
        Node::Web(command) => super::web::run(cli, command),
        Node::Rename { name, which } => {
            out.report(&cli.call(NodeRename { device: which, name })?, |device| phrase!("renamed", name = device.name))
        }
        Node::Remove { member } => {
            let device = cli.call_confirming(|confirmed| NodeRemove { device: member.clone(), confirmed })?;
            out.report(&device, |device| phrase!("removed", device = device.name))
        }
        Node::Migrate { to, engine, force } => {
            let migrate = |confirmed| NodeMigrate { to: to.clone(), engine: engine.clone().into(), force, confirmed };
            out.report(&cli.call_confirming(migrate)?, super::secretary::whereabouts)
        }
    }
}

/// With a progress bar on a terminal. Leaving early stops nothing.
fn await_history(cli: &Cli) -> Result<HistoryView> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {eta}").expect("the template is valid");
    let bar =
        ProgressBar::no_length().with_style(style).with_message(cli.out.language.say(&phrase!("history-arriving")));
    let mut client = cli.connect()?;
    loop {
        let history = client.call(&NodeHistory {})?;
        if history.missing == 0 {
            return Ok(history);
        }
        bar.set_length(history.stored + history.missing);
        bar.set_position(history.stored);
        std::thread::sleep(Duration::from_millis(100));
    }
}

pub fn back_up(cli: &Cli, path: &Path) -> Result {
    let done = cli.call(NodeBackup { path: std::path::absolute(path)? })?;
    cli.out.report(&done, |_| phrase!("backed-up", path = path.display()))
}

pub fn restore(cli: &Cli, path: &Path) -> Result {
    cli.home.restore(path)?;
    cli.out.report(&Done {}, |_| phrase!("backup-restored", home = cli.home.path().display()))
}

pub fn name_account(cli: &Cli, name: String) -> Result {
    cli.out.report(&cli.call(AccountName { name })?, |node| {
        phrase!("renamed", name = node.account.clone().unwrap_or_default())
    })
}

pub fn list_ways_in(out: Output, command: &str, Invitation { code, addresses, mdns, .. }: &Invitation) -> Result {
    if *mdns {
        out.line(PLAIN, &format!("  banz {command} {code}"))?;
    }
    if *mdns && !addresses.is_empty() {
        out.say(&phrase!("invite-by-address"))?;
    }
    addresses.iter().try_for_each(|address| out.line(PLAIN, &format!("  banz {command} {code} --addr {address}")))?;
    if !mdns && addresses.is_empty() {
        out.line(PLAIN, &format!("  banz {command} {code} --addr IP:PORT"))?;
    }
    Ok(())
}

pub fn config(cli: &Cli, command: Config) -> Result {
    match command {
        Config::Defaults => cli.out.show(&config::DEFAULTS, |text| cli.out.line(PLAIN, text.trim_end())),
        Config::Check => {
            let settings = config::Config::load(&cli.home)?;
            let path = config::Config::path(&cli.home);
            cli.out.show(&settings, |settings| {
                cli.out.say(&if path.exists() {
                    phrase!("config-fine", path = path.display())
                } else {
                    phrase!("config-absent", path = path.display())
                })?;
                cli.out.line(
                    PLAIN,
                    &format!("\n{}", toml::to_string(settings).expect("settings are plain data").trim_end()),
                )
            })
        }
    }
}
