//! `banz pending`.

use super::args::Pending;
use super::output::{ATTENTION, DIM, Output};
use super::{Cli, Result};
use crate::model::id::short;
use crate::model::reply::PendingView;
use crate::model::request::{PendingDrop, PendingKeep, PendingList};
use crate::phrase;

pub fn run(cli: &Cli, command: Pending) -> Result {
    let out = cli.out;
    match command {
        Pending::List => out.show(&cli.call(PendingList {})?, |edits| {
            if edits.is_empty() { out.say(&phrase!("nothing")) } else { list(out, edits) }
        }),
        Pending::Keep { edit } => out.show(&cli.call(PendingKeep { edit })?, |waiting| {
            if waiting.is_empty() { out.say(&phrase!("pending-kept")) } else { list(out, waiting) }
        }),
        Pending::Drop { edit } => out.report(&cli.call(PendingDrop { edit })?, |_| phrase!("pending-dropped")),
    }
}

pub fn list(out: Output, edits: &[PendingView]) -> Result {
    edits.iter().try_for_each(|PendingView { id, device, target, changes, problem }| {
        let (style, phrase) = match problem {
            None => {
                (DIM, phrase!("pending-waits", id = short(id), target = target, changes = changes, device = device))
            }
            Some(why) => {
                (ATTENTION, phrase!("pending-refused", id = short(id), target = target, changes = changes, why = why))
            }
        };
        out.line(style, &out.language.explain(&phrase))
    })
}
