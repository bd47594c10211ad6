//! Sessions that the secretary follows, or that were handed to it whole.

use serde::{Deserialize, Serialize};

use crate::model::Merge;
use crate::model::event::Seq;
use crate::model::id::SessionId;
use crate::model::item::Filed;
use crate::model::session::Session;

/// Of two changes that are made at once, the later here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Interest {
    Followed,
    /// Its items go to the secretary, whatever the rules say.
    Handed,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    pub session: SessionId,
    changes: u32,
    pub interest: Interest,
    /// The secretary opened it.
    pub opened: bool,
    /// What comes before this in its log is no news.
    reported: Seq,
}

impl Merge for Watch {
    fn merge(&mut self, other: Self) {
        (self.changes, self.interest) = (self.changes, self.interest).max((other.changes, other.interest));
        self.opened |= other.opened;
        self.reported = self.reported.max(other.reported);
    }
}

impl Watch {
    pub fn none(session: SessionId) -> Self {
        Self { session, changes: 0, interest: Interest::None, opened: false, reported: 0 }
    }

    pub fn opened(session: SessionId) -> Self {
        Self { session, changes: 1, interest: Interest::Followed, opened: true, reported: 0 }
    }

    pub fn changed(self, interest: Interest, session: &Session) -> Self {
        let reported = if self.interest == Interest::None { session.events } else { self.reported };
        Self { changes: self.changes.saturating_add(1), interest, reported, ..self }
    }

    pub fn ended(self) -> Self {
        Self { changes: self.changes.saturating_add(1), interest: Interest::None, ..self }
    }

    /// `end` is the session's `reply` or `error` item. One that was handed over is dealt with as such.
    pub fn is_news(&self, end: &Filed) -> bool {
        end.closed.is_none() && end.custody.round == 0 && end.item.seq() >= Some(self.reported)
    }

    pub fn having_reported(self, end: &Filed) -> Self {
        Self { reported: end.item.seq().map_or(0, |seq| seq + 1), ..self }
    }
}
