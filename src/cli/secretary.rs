//! `banz secretary`.

use super::args::Secretary;
use super::output::{ATTENTION, BOLD, DIM, Output, PLAIN, aligned, wrapped};
use super::{Cli, Result, attach, handoff, session, text};
use crate::locale::Phrase;
use crate::model::Millis;
use crate::model::id::short;
use crate::model::reply::{BoardView, CardView, DeedView, SecretaryState, SecretaryView, TakeBack};
use crate::model::request::{
    SecretaryBoard, SecretaryDisable, SecretaryEnable, SecretaryFollow, SecretaryHand, SecretaryLedger, SecretaryOpen,
    SecretaryRecap, SecretaryRestart, SecretaryRotate, SecretarySay, SecretarySet, SecretaryStatus, SecretaryStop,
    SecretaryTake, SecretaryUnfollow,
};
use crate::phrase;

pub fn run(cli: &Cli, command: Secretary) -> Result {
    let (out, is_disabling) = (cli.out, matches!(command, Secretary::Disable));
    let settings = |secretary: SecretaryView| {
        out.show(&secretary, |secretary| {
            match (&secretary.pending, secretary.state) {
                (Some(device), _) => return out.say(&phrase!("secretary-change-pending", device = device)),
                (None, SecretaryState::Off) if !is_disabling => {
                    return out.line(PLAIN, &out.language.explain(&phrase!("secretary-off")));
                }
                (None, SecretaryState::Off) => return out.say(&phrase!("secretary-disabled")),
                (None, _) => out.say(&whereabouts(secretary))?,
            }
            out.say(&Phrase::new(format!("level-{}", secretary.level), Vec::new()))
        })
    };
    let changed = |secretary: SecretaryView| {
        if secretary.pending.is_none() && !out.json {
            out.say(&phrase!("secretary-saved"))?;
        }
        settings(secretary)
    };
    let taken = |outcome: TakeBack| {
        out.report(&outcome, |outcome| match outcome {
            TakeBack::Taken => phrase!("taken"),
            TakeBack::Pending { device } => phrase!("take-pending", device = device),
            TakeBack::TooLate { done } => phrase!("take-too-late", done = done),
        })
    };
    match command {
        Secretary::Enable { device, options } => {
            settings(cli.call(SecretaryEnable { device, engine: options.engine.into(), level: options.level })?)
        }
        Secretary::Set(it) => changed(cli.call(SecretarySet {
            engine: it.options.engine.into(),
            level: it.options.level,
            handoff: None,
            name: it.name,
            signs: it.signs,
            instructions: it.instructions.map(text).transpose()?,
            mode: it.tools,
            rotate_after_seconds: it.rotate_after,
            recap_after_seconds: it.recap_after,
        })?),
        Secretary::Disable => settings(cli.call(SecretaryDisable {})?),
        Secretary::Status => out.show(&cli.call(SecretaryStatus {})?, |secretary| status(cli, secretary)),
        Secretary::Open => attach::run(cli, cli.call(SecretaryOpen {})?),
        Secretary::Say { text: words } => out.report(&cli.call(SecretarySay { text: text(words)? })?, session::sent),
        Secretary::Hand { target } => {
            out.report(&cli.call(SecretaryHand { item: target })?, |card| match card.followed {
                true => phrase!("handed-session", title = card.title),
                false => phrase!("handed", title = card.title),
            })
        }
        Secretary::Take { target } => taken(cli.call(SecretaryTake { item: target })?),
        Secretary::Follow { session } => {
            out.report(&cli.call(SecretaryFollow { session })?, |card| phrase!("followed", title = card.title))
        }
        Secretary::Unfollow { session } => taken(cli.call(SecretaryUnfollow { session })?),
        Secretary::Board => out.show(&cli.call(SecretaryBoard {})?, |it| {
            if let SecretaryView { state: SecretaryState::Offline, device: Some(device), .. } =
                cli.call(SecretaryStatus {})?
            {
                out.line(ATTENTION, &out.language.explain(&phrase!("holder-offline", device = device)))?;
            }
            board(out, it)
        }),
        Secretary::Ledger { last } => {
            out.show(&latest_deeds(cli, last.unwrap_or(usize::MAX))?, |deeds| ledger(out, deeds))
        }
        Secretary::Recap => out.show(&cli.call(SecretaryRecap {})?, |recap| match (&recap.text, recap.at) {
            (Some(text), Some(at)) => out.line(DIM, &out.ago(at)).and(out.line(PLAIN, &wrapped(text, ""))),
            _ => out.say(&phrase!("no-recap")),
        }),
        Secretary::Rotate => out
            .report(&cli.call_confirming(|confirmed| SecretaryRotate { confirmed })?, |_| phrase!("secretary-rotated")),
        Secretary::Restart => out.report(&cli.call(SecretaryRestart {})?, |_| phrase!("secretary-restarted")),
        Secretary::Stop => out.report(&cli.call(SecretaryStop {})?, |_| phrase!("secretary-stopped")),
        Secretary::Profiles { command } => handoff::run(cli, command),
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
    let time = |seconds: u64| match seconds.try_into().unwrap_or(i64::MAX) {
        0 => out.label("off"),
        seconds => format!("{:#}", jiff::SignedDuration::from_secs(seconds)),
    };
    let engine = secretary.engine.clone();
    out.fields([
        ("name", secretary.name.clone()),
        ("state", out.word(secretary.state)),
        ("device", secretary.device.clone().unwrap_or_default()),
        ("level", out.word(secretary.level)),
        ("handoff", secretary.handoff.clone()),
        ("holding", secretary.holding.to_string()),
        ("awaiting", secretary.awaiting.to_string()),
        ("today", session::spending(out, secretary.today)),
        ("program", engine.program.to_string()),
        ("profile", engine.profile.unwrap_or_default()),
        ("model", engine.model.unwrap_or_default()),
        ("effort", engine.effort.unwrap_or_default()),
        ("mode", out.word(secretary.mode)),
        ("signs", out.label(if secretary.signs { "on" } else { "off" })),
        ("rotate-after", time(secretary.rotate_after_seconds)),
        ("recap-after", time(secretary.recap_after_seconds)),
        ("instructions", secretary.instructions.clone()),
        ("session", secretary.session.map(short).unwrap_or_default()),
        ("error", secretary.error.clone().unwrap_or_default()),
    ])
}

fn board(out: Output, BoardView { queued, working, needs_you, done }: &BoardView) -> Result {
    let card = |it: &CardView| {
        let mark = [(it.opened, "opened-by-it"), (it.followed, "followed")].into_iter().find(|(holds, _)| *holds);
        let mark = mark
            .map(|(_, label)| out.label(label))
            .or(it.conversation.map(|id| out.language.say(&phrase!("card-conversation", id = short(id)))));
        let noted = it.note.as_ref().map(|note| out.language.say(&phrase!("with-note", title = it.title, note = note)));
        [
            format!("  {}", short(it.id)),
            it.from.clone(),
            mark.unwrap_or_default(),
            noted.unwrap_or(it.title.clone()).replace('\n', " "),
        ]
    };
    [("queued", queued), ("working", working), ("needs-you", needs_you), ("finished", done)].into_iter().try_for_each(
        |(name, cards)| {
            out.line(BOLD, &format!("{} ({})", out.label(name), cards.len()))?;
            out.write(&aligned(cards.iter().map(card)).lines().map(|line| format!("{line}\n")).collect::<String>())
        },
    )
}

fn latest_deeds(cli: &Cli, count: usize) -> Result<Vec<DeedView>> {
    let (mut client, mut deeds) = (cli.connect()?, Vec::<DeedView>::new());
    loop {
        let before: Option<Millis> = deeds.last().map(|deed| deed.at);
        match client.call(&SecretaryLedger { before, limit: Some(count - deeds.len()) })? {
            page if page.is_empty() => return Ok(deeds.into_iter().rev().collect()),
            page => deeds.extend(page.into_iter().rev()),
        }
    }
}

fn ledger(out: Output, deeds: &[DeedView]) -> Result {
    let row = |it: &DeedView| {
        let cut_off = it.cut_off.then(|| out.language.say(&phrase!("deed-cut-off", device = it.device)));
        let notes = it.detail.iter().cloned().chain(cut_off).collect::<Vec<_>>().join(" ");
        let action = if notes.is_empty() {
            it.action.clone()
        } else {
            out.language.say(&phrase!("with-note", title = it.action, note = notes))
        };
        [
            out.ago(it.at),
            it.item.map(short).unwrap_or_default(),
            it.rule.clone(),
            out.word(it.level),
            out.word(it.outcome),
            action,
        ]
    };
    out.table(["when", "item", "why", "level", "outcome", "action"], deeds.iter().map(row), &phrase!("no-deeds"))
}
