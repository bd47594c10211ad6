//! Requests about the secretary itself: its settings, and where it runs.

use futures_util::future::join;

use super::{Aim, Reader, Serve, Visit};
use crate::actors::now;
use crate::actors::secretary::{Say, SecretaryActor};
use crate::locale::{Phrase, Result};
use crate::model::Latest;
use crate::model::agent::EngineEdit;
use crate::model::device::Role;
use crate::model::handoff;
use crate::model::id::{DeviceId, SessionId};
use crate::model::item::{Filed, Kind, Phase};
use crate::model::record::Record;
use crate::model::reply::{HandoffView, SecretaryView, SessionView};
use crate::model::request::{
    HandoffList, HandoffShow, NodeMigrate, SecretaryDisable, SecretaryEnable, SecretarySay, SecretarySet,
    SecretaryStatus,
};
use crate::model::secretary::{Claim, Secretary};
use crate::model::text::{check_message, display_name};
use crate::net::wire::Errand;
use crate::phrase;

/// The records that withdraw the secretary's requests and give back all that it holds.
pub fn clear_desk(reader: &Reader) -> Result<Vec<Record>> {
    let clear = |Filed { item, custody, .. }: Filed| match item.kind() {
        Kind::Confirm => Record::close(item.id, now(), phrase!("note-secretary-off")),
        _ => Record::custody(item.id, custody.then(Phase::Returned(phrase!("note-secretary-off")))),
    };
    let conversation =
        reader.view.secretary()?.claim.map(|claim| reader.view.session(claim.session)).transpose()?.flatten();
    let failure = conversation.filter(|session| session.problem.is_some()).and_then(|session| session.report);
    let failure = failure.map(|item| Record::close(item, now(), phrase!("note-secretary-off")));
    Ok(reader.view.desk()?.into_iter().map(clear).chain(failure).collect())
}

impl Visit {
    fn secretary(&self) -> Result<Secretary> {
        self.read(|reader| reader.view.secretary())
    }

    pub(super) fn device_or_this(&self, name: Option<&str>) -> Result<DeviceId> {
        name.map_or(Ok(self.host.me), |name| self.read(|reader| Ok(reader.find_device(name)?.id)))
    }

    async fn change_secretary(&self, change: Secretary, also: Vec<Record>) -> Result<()> {
        let account = self.read(|reader| reader.view.this_device())?.account;
        self.commit([also, vec![Record::Secretary { account, change }]].concat()).await
    }

    /// [`Self::change_secretary`], for what the holder has to hear before it is true.
    async fn instruct_secretary(&self, change: Secretary, also: Vec<Record>) -> Result<SecretaryView> {
        let holder = self.secretary()?.active_claim().map_or(self.host.me, |claim| claim.holder);
        self.change_secretary(change, also).await?;
        let (heard, _) = join(self.host.catch_up_with(holder), self.host.catch_up()).await;
        let pending = (!heard).then(|| self.host.device_name(holder));
        Ok(SecretaryView { pending, ..self.read(|reader| reader.secretary())? })
    }

    /// Starts a new conversation on `device`, under a claim that outranks all that came before.
    async fn take_over(&self, device: DeviceId, edit: EngineEdit, change: Secretary) -> Result<()> {
        let (host, current) = (&self.host, self.secretary()?);
        let engine = current.engine_on(device).edited(edit)?;
        if self.read(|reader| reader.view.device(device))?.is_some_and(|it| it.role == Role::Server) {
            return Err(phrase!("not-on-server", device = host.device_name(device)));
        }
        let online = host.is_online(device);
        if online {
            host.check_engine(device, engine.clone()).await?;
        }
        let claim = Claim::take_over(current.claim, host.me, device, SessionId::derive(&[self.id.as_ref()]));
        let engines = current.engine_change(device, now(), engine);
        self.change_secretary(Secretary { claim: Some(claim), engines, ..change }, Vec::new()).await?;
        if online {
            host.ask(device, Errand::Hold(claim)).await?;
        }
        host.catch_up().await;
        Ok(())
    }

    fn handoff(&self, name: &str) -> Result<HandoffView> {
        Ok(HandoffView {
            rules: handoff::source(name)?.into(),
            name: name.into(),
            active: self.secretary()?.handoff() == name,
            builtin: true,
            description: self.language.say(&Phrase::new(format!("handoff-{name}"), Vec::new())),
        })
    }
}

impl Serve for SecretaryEnable {
    const NOT_ON_SERVER: bool = true;

    async fn serve(self, visit: &Visit) -> Result<SecretaryView> {
        if !visit.is_repeat()? {
            visit.host.catch_up().await;
            let current = visit.secretary()?;
            if let Some(claim) = current.active_claim() {
                return Err(phrase!("secretary-already-on", device = visit.host.device_name(claim.holder)));
            }
            let change = Secretary {
                enabled: Some(Latest::after(current.enabled.as_ref(), now(), true)),
                // Always written: a level from an earlier time mustn't come back unasked.
                level: Some(Latest::after(current.level.as_ref(), now(), self.level.unwrap_or_default())),
                ..Secretary::default()
            };
            visit.take_over(visit.device_or_this(self.device.as_deref())?, self.engine, change).await?;
        }
        SecretaryStatus {}.serve(visit).await
    }
}

impl Serve for SecretarySet {
    const NOT_ON_SERVER: bool = true;

    async fn serve(self, visit: &Visit) -> Result<SecretaryView> {
        let current = visit.secretary()?;
        self.handoff.as_deref().map(handoff::source).transpose()?;
        let name = self.name.as_deref().map(display_name).transpose()?;
        let mut change = Secretary {
            name: name.map(|name| Latest::after(current.name.as_ref(), now(), name)),
            signs: self.signs.map(|signs| Latest::after(current.signs.as_ref(), now(), signs)),
            level: self.level.map(|level| Latest::after(current.level.as_ref(), now(), level)),
            handoff: self.handoff.map(|name| Latest::after(current.handoff.as_ref(), now(), name)),
            ..Secretary::default()
        };
        if self.level.is_some() || self.engine != EngineEdit::default() {
            let holder = current.require_claim()?.holder;
            let engine = current.engine_on(holder).edited(self.engine)?;
            if engine != current.engine_on(holder) {
                visit.host.check_engine(holder, engine.clone()).await?;
                change.engines = current.engine_change(holder, now(), engine);
            }
        }
        visit.instruct_secretary(change, Vec::new()).await
    }
}

impl Serve for SecretaryDisable {
    const NOT_ON_SERVER: bool = true;

    async fn serve(self, visit: &Visit) -> Result<SecretaryView> {
        let enabled = Some(Latest::after(visit.secretary()?.enabled.as_ref(), now(), false));
        visit.instruct_secretary(Secretary { enabled, ..Secretary::default() }, visit.read(clear_desk)?).await
    }
}

impl Serve for SecretaryStatus {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<SecretaryView> {
        visit.read(|reader| reader.secretary())
    }
}

impl Serve for SecretarySay {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        check_message(&self.text)?;
        Ok(Aim::personal_on(reader.view.secretary()?.require_claim()?.holder))
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        visit.show_session(visit.host.send::<SecretaryActor, _, _>((), Say { id: visit.id, text: self.text }).await?)
    }
}

impl Serve for NodeMigrate {
    const NOT_ON_SERVER: bool = true;

    async fn serve(self, visit: &Visit) -> Result<SecretaryView> {
        let host = &visit.host;
        let to = visit.device_or_this(self.to.as_deref())?;
        host.catch_up().await;
        let holder = visit.secretary()?.require_claim()?.holder;
        if holder == to {
            SecretarySet { engine: self.engine, ..SecretarySet::nothing() }.serve(visit).await?;
        } else if host.catch_up_with(holder).await {
            host.ask(holder, Errand::Move { to, engine: self.engine }).await?;
        } else if !self.force {
            return Err(phrase!("holder-offline", device = host.device_name(holder)));
        } else if !self.confirmed {
            return Err(phrase!("confirm-take-over", device = host.device_name(holder)));
        } else {
            if to != host.me {
                host.reach(to).await?;
            }
            visit.take_over(to, self.engine, Secretary::default()).await?;
        }
        SecretaryStatus {}.serve(visit).await
    }
}

impl Serve for HandoffList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<HandoffView>> {
        handoff::BUILT_IN.iter().map(|(name, _)| visit.handoff(name)).collect()
    }
}

impl Serve for HandoffShow {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<HandoffView> {
        visit.handoff(&self.name)
    }
}
