//! `banz secretary`.

use super::args::{Handoff, Secretary};
use super::output::PLAIN;
use super::{Cli, Result, attach, session, text};
use crate::locale::Phrase;
use crate::model::id::short;
use crate::model::reply::{HandoffView, SecretaryState, SecretaryView, TakeBack};
use crate::model::request::{
    HandoffList, HandoffShow, SecretaryDisable, SecretaryEnable, SecretaryHand, SecretarySay, SecretarySet,
    SecretaryStatus, SecretaryTake, SessionShow,
};
use crate::phrase;

pub fn run(cli: &Cli, command: Secretary) -> Result {
    let out = cli.out;
    let settings = |secretary: SecretaryView| {
        out.show(&secretary, |secretary| {
            match (&secretary.pending, secretary.state) {
                (Some(device), _) => return out.say(&phrase!("secretary-change-pending", device = device)),
                (None, SecretaryState::Off) => return out.say(&phrase!("secretary-disabled")),
                (None, _) => out.say(&whereabouts(secretary))?,
            }
            out.say(&Phrase::new(format!("level-{}", secretary.level), Vec::new()))
        })
    };
    match command {
        Secretary::Enable { device, options } => {
            settings(cli.call(SecretaryEnable { device, engine: options.engine.into(), level: options.level })?)
        }
        Secretary::Set { options, name, signs } => settings(cli.call(SecretarySet {
            engine: options.engine.into(),
            level: options.level,
            handoff: None,
            name,
            signs,
        })?),
        Secretary::Disable => settings(cli.call(SecretaryDisable {})?),
        Secretary::Status => out.show(&cli.call(SecretaryStatus {})?, |secretary| status(cli, secretary)),
        Secretary::Open => {
            let secretary = cli.call(SecretaryStatus {})?;
            let session = secretary.session.ok_or_else(|| phrase!("secretary-off"))?.to_string();
            if secretary.state == SecretaryState::Offline {
                return Err(phrase!("holder-offline", device = secretary.device.unwrap_or_default()).into());
            }
            attach::run(cli, cli.call(SessionShow { session })?)
        }
        Secretary::Say { text: words } => out.report(&cli.call(SecretarySay { text: text(words)? })?, session::sent),
        Secretary::Hand { item } => {
            out.report(&cli.call(SecretaryHand { item })?, |item| phrase!("handed", title = item.title))
        }
        Secretary::Take { item } => out.report(&cli.call(SecretaryTake { item })?, |outcome| match outcome {
            TakeBack::Taken => phrase!("taken"),
            TakeBack::Pending { device } => phrase!("take-pending", device = device),
            TakeBack::TooLate { done } => phrase!("take-too-late", done = done),
        }),
        Secretary::Profiles { command } => profiles(cli, command),
    }
}

pub fn whereabouts(secretary: &SecretaryView) -> Phrase {
    let device = secretary.device.as_deref().unwrap_or_default();
    match secretary.state {
        SecretaryState::Offline => phrase!("secretary-awaits-device", device = device),
        _ => phrase!("secretary-runs-on", device = device),
    }
}

fn status(cli: &Cli, secretary: &SecretaryView) -> Result {
    let out = cli.out;
    if secretary.state == SecretaryState::Off {
        return out.line(PLAIN, &out.language.explain(&phrase!("secretary-off")));
    }
    out.fields([
        ("state", out.word(secretary.state)),
        ("device", secretary.device.clone().unwrap_or_default()),
        ("level", out.word(secretary.level)),
        ("handoff", secretary.handoff.clone()),
        ("holding", secretary.holding.to_string()),
        ("awaiting", secretary.awaiting.to_string()),
        ("session", secretary.session.map(short).unwrap_or_default()),
        ("error", secretary.error.clone().unwrap_or_default()),
    ])
}

fn profiles(cli: &Cli, command: Option<Handoff>) -> Result {
    let out = cli.out;
    match command {
        None => out.show(&cli.call(HandoffList {})?, |profiles| {
            let row =
                |it: &HandoffView| [it.name.clone(), if it.active { "*" } else { "" }.into(), it.description.clone()];
            out.table(["name", "in-use", "description"], profiles.iter().map(row), &phrase!("nothing"))
        }),
        Some(Handoff::Show { name }) => {
            out.show(&cli.call(HandoffShow { name })?, |it| out.line(PLAIN, it.rules.trim_end()))
        }
        Some(Handoff::Use { name }) => {
            cli.call(SecretarySet { handoff: Some(name.clone()), ..SecretarySet::nothing() })?;
            out.report(&cli.call(HandoffShow { name })?, |it| {
                phrase!("handoff-chosen", name = it.name, description = it.description)
            })
        }
    }
}
