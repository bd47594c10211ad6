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

/// Of this many of the latest items, it shows those that the secretary settled.
const SETTLED_AMONG: usize = 200;
/// It shows this many of the followed sessions that have finished.
const FINISHED_MAX: usize = 50;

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
        let mut followed = Vec::new();
        for watch in self.view.watches()? {
            followed.extend(self.view.session(watch.session)?.map(|session| (session, watch)));
        }
        followed.sort_by_key(|(session, _)| Reverse(session.updated));
        for (session, watch) in followed {
            let is_mine = |filed: &Filed| filed.item.kind().takes_answer() && !filed.custody.with_secretary();
            let column = match self.session(&session)?.state {
                State::Waiting if self.open_items_of(&session)?.iter().any(is_mine) => &mut board.needs_you,
                State::Waiting | State::Working => &mut board.working,
                _ if board.done.len() == FINISHED_MAX => continue,
                State::Idle | State::Stopped | State::Failed => &mut board.done,
            };
            column.push(self.session_card(&session, watch)?);
        }
        let returned =
            self.view.inbox(usize::MAX)?.into_iter().filter(|it| matches!(it.custody.phase, Phase::Returned(_)));
        let mut done: Vec<_> = returned.collect();
        for filed in self.view.past_items(0)?.take(SETTLED_AMONG) {
            let filed = filed?;
            if filed.closed.is_some() && filed.custody.with_secretary() && self.what_was_done(&filed)?.is_some() {
                done.push(filed);
            }
        }
        board.done.extend(done.iter().map(|filed| self.item_card(filed)).collect::<Result<Vec<_>>>()?);
        Ok(board)
    }
}

impl Serve for SecretaryBoard {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<BoardView> {
        visit.read(|reader| reader.board())
    }
}
