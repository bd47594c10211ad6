//! What a node does on finding that its folder is an old copy.

use futures_util::future::join_all;

use super::session::{Recheck, SessionActor};
use super::{Host, now};
use crate::locale::Result;
use crate::model::id::ItemId;
use crate::model::item::{Custody, Item, Matter};
use crate::model::record::Record;
use crate::phrase;

impl Host {
    /// Runs again as more of what it had written comes back.
    pub(super) async fn recover_from_restore(&self) -> Result<()> {
        let id = ItemId::derive(&[self.me.as_ref(), &self.network.boot.to_be_bytes()]);
        if self.store.read(|view| view.item(id))?.is_none() {
            let title = phrase!("folder-restored", device = self.device_name(self.me));
            tracing::warn!("{title}");
            // The old copy may have some that were revoked since.
            self.revoke_browsers(None).await?;
            let item = Item::new(id, now(), title, Matter::Trouble);
            self.store.write([Record::raise(item, Custody::default())]).await?;
        }
        let sessions = self.actors.sessions.keys().into_iter();
        join_all(sessions.map(|session| self.send::<SessionActor, _, _>(session, Recheck))).await;
        // One that was at work in what has come back has no program now.
        for session in self.store.read(|view| view.active_sessions())? {
            self.spawn(async move |host| host.adopt(session.id).await);
        }
        Ok(())
    }
}
