//! What the device that holds the secretary does from day to day.

use crate::actors::door::Reader;
use crate::actors::session::Tell;
use crate::actors::{Host, now};
use crate::locale::{Language, Result};
use crate::model::event::Sender;
use crate::model::id::{RequestId, SessionId};
use crate::model::item::{Filed, Handing, Phase};
use crate::model::record::Record;
use crate::model::secretary::chores::{self, Chore};
use crate::model::secretary::{Claim, briefing};
use crate::model::session::Letter;
use crate::model::session::{Input, Owner, Session};
use crate::phrase;

/// Proof that this device held the claim a moment ago.
pub struct Holder {
    pub host: Host,
    pub claim: Claim,
}

impl Holder {
    /// Creates the claim's conversation, if it is new.
    pub async fn claim(host: Host) -> Result<Self> {
        host.confer_after_absence().await?;
        let claim = host.store.read(|view| view.secretary()?.require_claim())?;
        if claim.holder != host.me {
            return Err(phrase!("again"));
        }
        if host.store.read(|view| view.session(claim.session))?.is_none() {
            host.store
                .write([Record::Session(Session::new(claim.session, host.me, Owner::Secretary, now()).into())])
                .await?;
        }
        Ok(Self { host, claim })
    }

    pub async fn say(&self, id: RequestId, text: String) -> Result<SessionId> {
        self.message(id, text, Sender::Person, Vec::new()).await?;
        Ok(self.claim.session)
    }

    /// Queues a message for the secretary, in one commit with `also`.
    pub async fn message(&self, id: RequestId, text: String, from: Sender, also: Vec<Record>) -> Result<()> {
        self.host
            .tell(self.claim.session, Tell { id: Some(id), also, ..Input::Send(Letter::new(id, text, from)).into() })
            .await
            .map(drop)
    }

    pub async fn do_chore(&self) -> Result<()> {
        let store = &self.host.store;
        let chore = store.read(|view| {
            let Some(session) = view.session(self.claim.session)? else { return Ok(None) };
            let readable =
                |filed: &Filed| filed.item.place().is_none_or(|(log, seq)| Some(seq) < view.log_length(log).ok());
            Ok(chores::next(&session, &view.desk()?, |item| view.item(item).ok().flatten(), readable))
        })?;
        match chore {
            None => Ok(()),
            Some(Chore::Withdraw(filed)) => {
                store.write([Record::close(filed.item.id, now(), phrase!("closed-overtaken"))]).await
            }
            Some(Chore::Return(filed, note)) => {
                store.write([Record::custody(filed.item.id, filed.custody.then(Phase::Returned(note)))]).await
            }
            Some(Chore::Resume) => self.host.tell(self.claim.session, Input::Resume).await.map(drop),
            Some(Chore::Brief(filed)) => self.brief(&filed).await,
        }
    }

    async fn brief(&self, filed: &Filed) -> Result<()> {
        let host = &self.host;
        let item = host.store.read(|view| Reader::new(host, view, Language::English).item_in_full(filed))?;
        let handing = Handing { item: item.id, round: filed.custody.round };
        let id = RequestId::derive(&[handing.item.as_ref(), &handing.round.to_be_bytes()]);
        let begun = Record::custody(item.id, filed.custody.then(Phase::Begun(self.claim.session)));
        self.message(id, briefing::item(&item), Sender::Node(Some(handing)), vec![begun]).await
    }
}
