//! What the holder does next. It follows from the logs alone, so a crash or a move loses nothing.

use super::ledger::Deed;
use super::{Claim, Secretary, Watch};
use crate::locale::Phrase;
use crate::model::Millis;
use crate::model::id::{ItemId, SessionId};
use crate::model::item::{Action, Attempt, Cause, Filed, Handing, Item, Kind, Phase, Proposal};
use crate::model::session::{Session, State};
use crate::phrase;

/// After this many failed turns in a row it stops, and gives everything back.
pub const FAILURES_MAX: u32 = 3;
/// After the first. It is four times as long after each more.
const FIRST_PAUSE: Millis = 2_000;

#[derive(Debug, PartialEq)]
pub enum Chore {
    /// Close a request of the secretary's that no longer has a point.
    Withdraw(Filed),
    /// Give an item back to the person, with a note.
    Return(Filed, Phrase),
    /// End a conversation's work on what was taken back.
    Interrupt(SessionId, Handing),
    /// Go on with messages that a restart or a move left in the queue.
    Resume,
    GiveUp,
    WaitUntil(Millis),
    /// Tell the person what has happened since then.
    Recap(Millis),
    /// Give the secretary its next item.
    Brief(Filed),
    /// Tell the person how a turn of a followed session ended.
    Report(Watch, Filed),
}

/// What the holder's device knows.
pub trait Logs {
    /// The open items that are with the secretary or are its own requests, in the inbox's order.
    fn desk(&self) -> &[Filed];
    fn item(&self, id: ItemId) -> Option<Filed>;
    fn session(&self, id: SessionId) -> Option<Session>;
    /// The side conversations that are running here.
    fn sides(&self) -> Vec<Session>;
    /// Whether its whole text has reached this device.
    fn is_readable(&self, item: &Item) -> bool;
    /// Whether all of its items are for the secretary.
    fn is_handed(&self, session: SessionId) -> bool;
    /// Those whose session's `reply` or `error` item is [news](Watch::is_news).
    fn watches_with_news(&self) -> Vec<Watch>;
}

/// Turns that the node began, and that failed one after another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Failures {
    count: u32,
    latest: Millis,
    /// The conversation whose turn has yet to be counted.
    pub awaited: Option<SessionId>,
}

impl Failures {
    pub fn count(&mut self, logs: &impl Logs, now: Millis) {
        // Or a clock that is set back would make the pause longer by as much.
        self.latest = self.latest.min(now);
        let state = |id| logs.session(id).map_or(State::Stopped, |conversation| conversation.state);
        if let Some(state) = self.awaited.map(state).filter(|state| !state.is_busy()) {
            *self = Self { count: if state == State::Failed { self.count + 1 } else { 0 }, latest: now, awaited: None };
        }
    }

    pub fn forgive(&mut self) {
        self.count = 0;
    }

    fn over_at(&self) -> Millis {
        self.count.checked_sub(1).map_or(0, |earlier| self.latest + (FIRST_PAUSE << (2 * earlier)))
    }
}

pub fn next(secretary: &Secretary, logs: &impl Logs, failures: Failures, now: Millis) -> Option<Chore> {
    let (claim, desk) = (secretary.active_claim()?, logs.desk());
    let main = logs.session(claim.session)?;
    if let Some(request) =
        desk.iter().find(|it| it.item.proposal().is_some_and(|proposal| is_pointless(proposal, logs)))
    {
        return Some(Chore::Withdraw(request.clone()));
    }
    if let Some(chore) = desk.iter().find_map(|it| Some(Chore::Return(it.clone(), unfinished(it, claim, &main, logs)?)))
    {
        return Some(chore);
    }
    if let Some(chore) = logs.sides().iter().chain([&main]).find_map(|conversation| interruption(conversation, logs)) {
        return Some(chore);
    }
    match main.state {
        _ if failures.count >= FAILURES_MAX => return Some(Chore::GiveUp),
        _ if secretary.is_paused(desk) || failures.awaited.is_some() => return None,
        State::Working | State::Waiting => return None,
        State::Stopped if !main.queue.is_empty() => return Some(Chore::Resume),
        _ => {}
    }
    let brief =
        || desk.iter().find(|it| it.custody.is_queued() && logs.is_readable(&it.item)).cloned().map(Chore::Brief);
    let report = |watch: Watch| {
        let end = logs.item(logs.session(watch.session)?.report?)?;
        logs.is_readable(&end.item).then_some(Chore::Report(watch, end))
    };
    let chore = secretary
        .absence()
        .map(Chore::Recap)
        .or_else(brief)
        .or_else(|| logs.watches_with_news().into_iter().find_map(report))?;
    Some(if now < failures.over_at() { Chore::WaitUntil(failures.over_at()) } else { chore })
}

fn interruption(conversation: &Session, logs: &impl Logs) -> Option<Chore> {
    let is_taken = |handing: &Handing| {
        logs.item(handing.item).is_some_and(|it| it.custody.has_ended(*handing) && it.custody.is_taken())
    };
    Some(Chore::Interrupt(conversation.id, handings(conversation).find(is_taken)?))
}

/// Of its running turn, and of those that wait.
fn handings(conversation: &Session) -> impl Iterator<Item = Handing> {
    conversation.turn.iter().chain(&conversation.queue).filter_map(|message| message.from.handing())
}

fn is_pointless(proposal: &Proposal, logs: &impl Logs) -> bool {
    let errand = proposal.turn.handing().and_then(|handing| Some((handing, logs.item(handing.item)?)));
    let overtaken = match proposal.action {
        Action::Answer { item, .. } => logs.item(item).is_some_and(|it| it.closed.is_some() || it.custody.is_taken()),
        _ => errand.as_ref().is_some_and(|(_, filed)| filed.item.kind() == Kind::Chat && filed.closed.is_some()),
    };
    overtaken || errand.is_some_and(|(handing, filed)| filed.custody.has_ended(handing))
}

/// Whether a request about the item waits for the person.
pub fn awaits_confirmation(item: ItemId, desk: &[Filed]) -> bool {
    desk.iter().any(|other| other.item.proposal().and_then(|it| it.turn.handing()).is_some_and(|it| it.item == item))
}

fn has_message_about(item: ItemId, main: &Session) -> bool {
    handings(main).any(|handing| handing.item == item)
}

/// Once all its turns have been ended: whether the item's had done nothing, as far as `deeds` show.
/// Those of another reign may not all be known.
pub fn can_begin_again(filed: &Filed, claim: Claim, main: &Session, desk: &[Filed], deeds: &[Deed]) -> bool {
    matches!(filed.custody.phase, Phase::Begun(Attempt { reign, conversation: Some(_), .. }) if reign == claim.rank.reign)
        && !has_message_about(filed.item.id, main)
        && !awaits_confirmation(filed.item.id, desk)
        && deeds.iter().all(|deed| deed.was_refused() || deed.handing != filed.handing())
}

/// Why an item goes back, if nothing more will be done about it.
fn unfinished(filed: &Filed, claim: Claim, main: &Session, logs: &impl Logs) -> Option<Phrase> {
    let Phase::Begun(Attempt { reign, conversation: Some(conversation), .. }) = filed.custody.phase else {
        // Its device routed it before it heard that the session was taken back.
        let is_handed = || filed.item.session.is_some_and(|session| logs.is_handed(session));
        let is_stray = filed.custody.is_queued() && filed.custody.cause == Cause::Session && !is_handed();
        return is_stray.then(|| phrase!("note-session-taken"));
    };
    let side = logs.session(conversation).filter(|session| session.side.is_some());
    let is_in_hand = match &side {
        Some(side) => side.device == claim.holder && side.state.is_busy(),
        None => has_message_about(filed.item.id, main),
    };
    match side.as_ref().unwrap_or(main).state {
        _ if is_in_hand || awaits_confirmation(filed.item.id, logs.desk()) => None,
        _ if reign != claim.rank.reign => Some(phrase!("note-possibly-handled")),
        State::Failed => Some(phrase!("note-secretary-failed")),
        State::Stopped => Some(phrase!("note-possibly-handled")),
        _ => Some(phrase!("note-left-open")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Empty;

    impl Logs for Empty {
        fn desk(&self) -> &[Filed] {
            &[]
        }

        fn item(&self, _: ItemId) -> Option<Filed> {
            None
        }

        fn session(&self, _: SessionId) -> Option<Session> {
            None
        }

        fn sides(&self) -> Vec<Session> {
            Vec::new()
        }

        fn is_readable(&self, _: &Item) -> bool {
            true
        }

        fn is_handed(&self, _: SessionId) -> bool {
            false
        }

        fn watches_with_news(&self) -> Vec<Watch> {
            Vec::new()
        }
    }

    #[test]
    fn the_pause_after_a_failure_is_no_longer_for_a_clock_that_is_set_back() {
        let mut failures = Failures { count: 1, latest: 86_400_000, awaited: None };
        [1_000, 1_500].into_iter().for_each(|now| failures.count(&Empty, now));
        assert_eq!(failures.over_at(), 1_000 + FIRST_PAUSE);
    }
}
