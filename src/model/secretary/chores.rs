//! What the holder does next. It follows from the logs alone, so a crash or a move loses nothing.

use crate::locale::Phrase;
use crate::model::id::ItemId;
use crate::model::item::{Action, Filed, Phase, Proposal};
use crate::model::session::{Session, State};
use crate::phrase;

#[derive(Debug, PartialEq)]
pub enum Chore {
    /// Close a request of the secretary's that no longer has a point.
    Withdraw(Filed),
    /// Give an item back to the person, with a note.
    Return(Filed, Phrase),
    /// Go on with messages that a restart or a move left in the queue.
    Resume,
    /// Give the secretary its next item.
    Brief(Filed),
}

/// `desk` holds the open items that are with the secretary or are its own requests, in the
/// inbox's order. `readable` says whether an item's whole text has reached this device.
pub fn next(
    session: &Session,
    desk: &[Filed],
    look_up: impl Fn(ItemId) -> Option<Filed>,
    readable: impl Fn(&Filed) -> bool,
) -> Option<Chore> {
    let pointless = |filed: &&Filed| filed.item.proposal().is_some_and(|proposal| is_pointless(proposal, &look_up));
    if let Some(request) = desk.iter().find(pointless) {
        return Some(Chore::Withdraw(request.clone()));
    }
    if let Some(chore) =
        desk.iter().find_map(|filed| unfinished(filed, session, desk).map(|note| Chore::Return(filed.clone(), note)))
    {
        return Some(chore);
    }
    match session.state {
        State::Working | State::Waiting => None,
        State::Stopped if !session.queue.is_empty() => Some(Chore::Resume),
        _ => {
            desk.iter().find(|filed| filed.custody.phase == Phase::Handed && readable(filed)).cloned().map(Chore::Brief)
        }
    }
}

fn is_pointless(proposal: &Proposal, look_up: impl Fn(ItemId) -> Option<Filed>) -> bool {
    let recalled = proposal
        .turn
        .handing()
        .is_some_and(|handing| look_up(handing.item).is_some_and(|filed| filed.custody.has_ended(handing)));
    let overtaken = match proposal.action {
        Action::Answer { item, .. } => {
            look_up(item).is_some_and(|filed| filed.closed.is_some() || filed.custody.phase == Phase::Taken)
        }
        Action::Open { .. } | Action::Send { .. } | Action::Chat { .. } => false,
    };
    recalled || overtaken
}

/// Why an item that was begun goes back, if nothing more will be done about it.
fn unfinished(filed: &Filed, session: &Session, desk: &[Filed]) -> Option<Phrase> {
    let Phase::Begun(conversation) = filed.custody.phase else { return None };
    let messages = session.turn.iter().chain(&session.queue).map(|message| message.from);
    let requests = desk.iter().filter_map(|other| Some(other.item.proposal()?.turn));
    let under_way =
        messages.chain(requests).any(|turn| turn.handing().is_some_and(|handing| handing.item == filed.item.id));
    match session.state {
        _ if under_way => None,
        _ if conversation != session.id => Some(phrase!("note-possibly-handled")),
        State::Failed => Some(phrase!("note-secretary-failed")),
        State::Stopped => Some(phrase!("note-possibly-handled")),
        _ => Some(phrase!("note-left-open")),
    }
}
