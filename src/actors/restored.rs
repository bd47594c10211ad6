//! What a node does when its folder is an old copy.

use futures_util::future::join_all;

use super::runner::RunnerActor;
use super::session::{Recheck, SessionActor};
use super::supervisor::Supervised;
use super::{Host, now};
use crate::locale::Result;
use crate::model::id::ItemId;
use crate::model::item::{Custody, Item, Matter};
use crate::model::record::Record;
use crate::model::workflow::End;
use crate::phrase;

impl Host {
    /// What was under way when a backup was made may have been done long since.
    pub(super) async fn halt_what_a_backup_holds(&self) -> Result<()> {
        let (sessions, runs) = self.store.read(|view| Ok((view.active_sessions()?, view.runs_under_way()?)))?;
        let why = || phrase!("halted-by-restore");
        for session in sessions.iter().filter(|it| it.pursues_a_goal() || it.carries_on || it.limit.awaited().is_some())
        {
            SessionActor::abandon(self.clone(), session.id, why()).await;
        }
        self.store.write(runs.into_iter().map(|run| Record::Run(run.ended(End::Failed(why())).into()))).await?;
        self.home.settle_in()
    }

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
        if !self.store.read(|view| view.runs_under_way())?.is_empty() {
            self.start::<RunnerActor>(());
        }
        // One that was at work in what has come back has no program now.
        for session in self.store.read(|view| view.active_sessions())? {
            self.spawn(async move |host| host.adopt(session.id).await);
        }
        Ok(())
    }
}
