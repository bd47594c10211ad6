//! What each member does when it hears that a device was removed, or a session deleted.

use super::link::{Dial, LinkActor};
use super::{Host, now};
use crate::home::unblock;
use crate::locale::Result;
use crate::model::id::{DeviceId, SessionId};
use crate::model::outbox::Outcome;
use crate::model::record::Record;
use crate::model::session::Input;
use crate::phrase;

impl Host {
    /// Cuts it off, and vouches for what it had written by then: members hear at different
    /// moments, and agree in the end because each accepts what any of them had.
    pub(super) async fn settle_removal(&self, device: DeviceId) -> Result<()> {
        let records = self.store.read(|view| {
            let accepted = view.unvouched_logs_of(device)?;
            let is_news = !accepted.is_empty() || view.is_member(device)?;
            let mut records = Vec::from_iter(is_news.then_some(Record::Removed { device, accepted }));
            for filed in view.inbox(usize::MAX)? {
                if view.session_behind(&filed.item)?.is_some_and(|session| session.device == device) {
                    records.push(Record::close(filed.item.id, now(), phrase!("closed-device-removed")));
                }
            }
            let undeliverable = view.outbox()?.iter().filter(|(pending, _)| pending.to == device);
            records.extend(undeliverable.map(|(pending, _)| Record::settle(pending.id, Outcome::Dropped)));
            Ok(records)
        })?;
        self.store.write(records).await?;
        self.send::<LinkActor, _, _>(device.into(), Dial { hints: None }).await
    }

    /// Ends what is left here of deleted sessions, such as the attachments of a move that failed.
    pub(super) async fn sweep_deleted(&self) -> Result<()> {
        let is_deleted = |session: &SessionId| self.store.read(|view| view.is_deleted(*session)) == Ok(true);
        for session in self.actors.sessions.keys().into_iter().filter(is_deleted) {
            _ = self.tell(session, Input::Stop).await;
        }
        let home = self.home.clone();
        for session in unblock(move || home.sessions_with_attachments()).await.into_iter().filter(is_deleted) {
            self.remove_attachments(session).await?;
        }
        let (store, index) = (self.store.clone(), self.home.path().join("search"));
        unblock(move || store.purge_index(&index)).await
    }
}
