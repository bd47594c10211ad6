//! The board: what the secretary holds and follows, in four columns.

use std::cmp::Reverse;

use super::{Reader, Serve, Visit};
use crate::locale::Result;
use crate::model::item::{Attempt, Filed, Phase};
use crate::model::reply::{BoardView, CardView};
use crate::model::request::SecretaryBoard;
use crate::model::secretary::chores::awaits_confirmation;
use crate::model::secretary::{Interest, Watch};
use crate::model::session::{Session, State};

/// Of the followed sessions that have finished, and of the items that it settled, it shows this many of the latest.
const DONE_MAX: usize = 50;

impl Reader<'_> {
    pub(super) fn item_card(&self, filed: &Filed) -> Result<CardView> {
        let shown = self.item(filed)?;
        let begun_in =
            if let Phase::Begun(Attempt { conversation, .. }) = filed.custody.phase { conversation } else { None };
        Ok(CardView {
            handed: filed.closed.is_none() && filed.custody.with_secretary(),
            id: shown.id.0,
            title: shown.title,
            note: shown.note.or(shown.closed),
            from: shown.contact.unwrap_or(shown.agent),
            conversation: begun_in.or(self.view.deeds_for(shown.id)?.first().map(|deed| deed.conversation)),
            followed: false,
            opened: false,
        })
    }

    pub(super) fn session_card(&self, session: &Session, watch: Watch) -> Result<CardView> {
        let latest = session.asks.first().or(session.report.as_ref()).map(|&item| self.view.item(item)).transpose()?;
        let shown = self.session(session)?;
        Ok(CardView {
            id: shown.id.0,
            title: shown.title,
            note: latest.flatten().map(|filed| self.language.say(&filed.item.title)),
            from: shown.agent,
            conversation: None,
            followed: true,
            handed: watch.interest == Interest::Handed,
            opened: watch.opened,
        })
    }

    fn is_busy(&self, session: &Session) -> Result<bool> {
        Ok(session.state.is_busy() && !self.view.is_orphan(session)?)
    }

    pub(in crate::actors) fn board(&self) -> Result<BoardView> {
        let (mut board, desk) = (BoardView::default(), self.view.desk()?);
        for filed in desk.iter().filter(|filed| filed.custody.with_secretary()) {
            let column = match filed.custody.is_queued() {
                true => &mut board.queued,
                false if awaits_confirmation(filed.item.id, &desk) => &mut board.needs_you,
                false => &mut board.working,
            };
            column.push(self.item_card(filed)?);
        }
        let mut in_use: Vec<_> = self.view.sessions_in_use()?.collect::<Result<_>>()?;
        in_use.sort_by_key(|session| Reverse(session.updated));
        for session in in_use {
            let watch = self.view.watch(session.id)?;
            if watch.interest != Interest::None && !session.filing.archived && self.is_busy(&session)? {
                let is_mine = |filed: &Filed| filed.item.kind().takes_answer() && !filed.custody.with_secretary();
                let needs_me = session.state == State::Waiting && self.open_items_of(&session)?.iter().any(is_mine);
                let column = if needs_me { &mut board.needs_you } else { &mut board.working };
                column.push(self.session_card(&session, watch)?);
            }
        }
        let finished = |watch: Watch| match self.view.session(watch.session)? {
            Some(session) if !self.is_busy(&session)? => self.session_card(&session, watch).map(Some),
            _ => Ok(None),
        };
        let finished = self.view.watches()?.filter_map(|watch| watch.and_then(finished).transpose());
        board.done = finished.take(DONE_MAX).collect::<Result<_>>()?;
        for filed in self.view.returned_items()? {
            board.done.push(self.item_card(&filed)?);
        }
        for filed in self.view.settled_items(DONE_MAX)? {
            board.done.extend(self.what_was_done(&filed)?.map(|_| self.item_card(&filed)).transpose()?);
        }
        Ok(board)
    }
}

impl Serve for SecretaryBoard {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<BoardView> {
        visit.read(|reader| reader.board())
    }
}
