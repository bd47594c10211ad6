//! Ways into the workbench: this machine's browser, and `banz node web`.

use std::io::IsTerminal;
use std::path::Path;

use anstyle::{Ansi256Color, Color, Style};
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use super::args::Web;
use super::output::{PLAIN, styled, window};
use super::{Cli, Result};
use crate::home::replace_file;
use crate::model::id::short;
use crate::model::reply::BrowserView;
use crate::model::request::{NodeWebInvite, NodeWebList, NodeWebRevoke};
use crate::phrase;
use crate::platform::has_display;

/// Black on white in any theme.
const PAPER: Style = Ansi256Color(16).on_default().bg_color(Some(Color::Ansi256(Ansi256Color(231))));

/// Where there is a person at a desktop. Other users can read a command's arguments, so the token goes through a file.
pub fn open_workbench(home: &Path, url: &str) {
    let (path, page) = (home.join("open.html"), format!(r#"<meta http-equiv="refresh" content="0; url={url}">"#));
    if has_display() && std::io::stdout().is_terminal() && replace_file(&path, page.as_bytes()).is_ok() {
        // The address has been printed too.
        _ = open::that_detached(path);
    }
}

pub fn run(cli: &Cli, command: Web) -> Result {
    let out = cli.out;
    match command {
        Web::Invite { name } => out.show(&cli.call(NodeWebInvite { name })?, |invitation| {
            out.say(&phrase!("web-invite-intro", minutes = invitation.valid_seconds.div_ceil(60)))?;
            if let (Some(_), Ok(code)) = (window(), QrCode::with_error_correction_level(&invitation.url, EcLevel::L)) {
                let picture = code.render::<Dense1x2>().build();
                out.write(&picture.lines().map(|row| styled(PAPER, row) + "\n").collect::<String>())?;
            }
            invitation.urls.iter().try_for_each(|url| out.line(PLAIN, &format!("  {url}")))?;
            invitation.fingerprint.iter().try_for_each(|it| out.say(&phrase!("web-fingerprint", fingerprint = it)))
        }),
        Web::List => out.show(&cli.call(NodeWebList {})?, |browsers| {
            let row = |it: &BrowserView| [short(it.id), out.ago(it.since), it.name.clone()];
            out.table(["id", "since", "name"], browsers.iter().map(row), &phrase!("no-browsers"))
        }),
        Web::Revoke { browser } => {
            out.report(&cli.call(NodeWebRevoke { browser })?, |browser| phrase!("web-revoked", name = browser.name))
        }
    }
}
