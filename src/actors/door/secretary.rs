//! Requests about the secretary itself: its settings, and where it runs.

use futures_util::future::join;

use super::{Aim, Place, Reader, Serve, Visit};
use crate::actors::now;
use crate::actors::secretary::{Control, Say, SecretaryActor};
use crate::home::start_of_day;
use crate::locale::Result;
use crate::model::Merge;
use crate::model::access::Stake;
use crate::model::agent::EngineEdit;
use crate::model::device::Role;
use crate::model::event::Body;
use crate::model::id::{DeviceId, SessionId};
use crate::model::item::{Filed, Kind, Phase};
use crate::model::record::Record;
use crate::model::reply::{RecapView, SecretaryState, SecretaryView, SessionView};
use crate::model::request::{
    NodeMigrate, SecretaryDisable, SecretaryEnable, SecretaryOpen, SecretaryRecap, SecretaryRestart, SecretaryRotate,
    SecretarySay, SecretarySet, SecretaryStatus, SecretaryStop,
};
use crate::model::secretary::chores::awaits_confirmation;
use crate::model::secretary::{Pause, Secretary};
use crate::model::session::{State, Usage};
use crate::model::text::check_message;
use crate::net::wire::Errand;
use crate::phrase;
use crate::store::View;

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

impl Reader<'_> {
    fn secretary(&self) -> Result<SecretaryView> {
        let (secretary, desk) = (self.view.secretary()?, self.view.desk()?);
        let claim = secretary.active_claim();
        let session = claim.map(|claim| self.view.session(claim.session)).transpose()?.flatten();
        let requests = desk.iter().filter(|filed| filed.item.kind() == Kind::Confirm).count();
        let is_at_work = |filed: &Filed| filed.custody.with_secretary() && !awaits_confirmation(filed.item.id, &desk);
        let state = match (claim, session.as_ref().map(|session| session.state)) {
            (None, _) => SecretaryState::Off,
            (Some(claim), _) if !self.host.is_online(claim.holder) => SecretaryState::Offline,
            (_, Some(State::Working | State::Waiting)) => SecretaryState::Working,
            _ if secretary.is_paused(&desk) => SecretaryState::Stopped,
            _ if desk.iter().any(is_at_work) => SecretaryState::Working,
            (_, Some(State::Failed)) => SecretaryState::Stopped,
            _ => SecretaryState::Idle,
        };
        let mut today = Usage::default();
        for spent in self.view.spending(true, start_of_day(0))? {
            today += spent?.usage;
        }
        Ok(SecretaryView {
            state,
            name: secretary.name(self.language),
            signs: secretary.signs(),
            instructions: secretary.instructions(),
            engine: secretary.engine_on(claim.map_or(self.view.me, |claim| claim.holder)),
            mode: secretary.mode(),
            rotate_after_seconds: secretary.rotate_after() / 1000,
            recap_after_seconds: secretary.recap_after() / 1000,
            today,
            device: claim.map(|claim| self.device_name(claim.holder)),
            level: secretary.level(),
            session: claim.map(|claim| claim.session),
            handoff: secretary.handoff().into(),
            holding: desk.len() - requests,
            awaiting: requests + session.as_ref().map_or(0, |session| session.asks.len()),
            pending: None,
            error: session.and_then(|session| session.problem).map(|fault| self.language.explain(&fault)),
        })
    }

    fn aim_at_holder(&self) -> Result<Aim> {
        Ok(Aim { place: Place::Holder(self.view.secretary()?.require_claim()?.holder), stake: Stake::Personal })
    }
}

impl Visit {
    fn secretary(&self) -> Result<Secretary> {
        self.read(|reader| reader.view.secretary())
    }

    pub(super) fn device_or_this(&self, name: Option<&str>) -> Result<DeviceId> {
        name.map_or(Ok(self.host.me), |name| self.read(|reader| Ok(reader.find_device(name)?.id)))
    }

    async fn change_secretary(&self, change: Secretary, also: Vec<Record>) -> Result<()> {
        self.commit([also, vec![self.read(|reader| reader.view.secretary_record(change))?]].concat()).await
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
    async fn take_over(&self, device: DeviceId, edit: EngineEdit, mut change: Secretary) -> Result<()> {
        let (host, current) = (&self.host, self.secretary()?);
        let engine = current.engine_on(device).edited(edit)?;
        if self.read(|reader| reader.view.device(device))?.is_some_and(|it| it.role == Role::Server) {
            return Err(phrase!("not-on-server", device = host.device_name(device)));
        }
        let online = host.is_online(device);
        if online {
            host.check_engine(device, engine.clone()).await?;
        }
        let ledger_end = self.read(|reader| reader.view.ledger_end())?;
        change.merge(current.taken_over(host.me, device, SessionId::derive(&[self.id.as_ref()]), now(), ledger_end));
        change.engines = current.engine_change(device, now(), engine);
        self.change_secretary(change, Vec::new()).await?;
        let claim = self.secretary()?.require_claim()?;
        if online {
            host.ask(device, Errand::Hold(claim)).await?;
        }
        host.catch_up().await;
        Ok(())
    }

    async fn control(&self, control: Control) -> Result<SecretaryView> {
        if !self.is_repeat()? {
            self.host.send::<SecretaryActor, _, _>((), control).await?;
            self.commit(Vec::new()).await?;
        }
        self.read(|reader| reader.secretary())
    }

    /// Returns once its main conversation has nothing to work on.
    async fn await_its_turn(&self) -> Result<()> {
        let is_free = |view: &View| {
            Ok(view
                .session(view.secretary()?.require_claim()?.session)?
                .is_none_or(|it| it.state != State::Working)
                .then_some(()))
        };
        self.host.store.until(is_free).await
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
            // Always written: a level from an earlier time mustn't come back unasked.
            let edit = SecretarySet { level: self.level.or(Some(Default::default())), ..SecretarySet::nothing() };
            let mut change = current.edited(now(), visit.language, edit)?;
            change.merge(current.switching(now(), true));
            visit.take_over(visit.device_or_this(self.device.as_deref())?, self.engine, change).await?;
        }
        SecretaryStatus {}.serve(visit).await
    }
}

impl Serve for SecretarySet {
    const NOT_ON_SERVER: bool = true;

    async fn serve(self, visit: &Visit) -> Result<SecretaryView> {
        let current = visit.secretary()?;
        self.handoff.as_deref().map(|name| visit.read(|reader| reader.view.handoff(name))).transpose()?;
        let mut change = current.edited(now(), visit.language, self.clone())?;
        if current.pause() == Pause::Failed {
            change.merge(current.pausing(now(), Pause::None));
        }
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
        visit.instruct_secretary(visit.secretary()?.switching(now(), false), visit.read(clear_desk)?).await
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
        reader.aim_at_holder()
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

impl Serve for SecretaryRotate {
    fn aim(&mut self, visit: &Visit, reader: &Reader) -> Result<Aim> {
        visit.host.check_not_server()?;
        let aim = reader.aim_at_holder()?;
        self.confirmed.then_some(aim).ok_or_else(|| phrase!("confirm-rotate"))
    }

    async fn serve(self, visit: &Visit) -> Result<SecretaryView> {
        visit.control(Control::Rotate).await
    }
}

impl Serve for SecretaryRestart {
    fn aim(&mut self, visit: &Visit, reader: &Reader) -> Result<Aim> {
        visit.host.check_not_server()?;
        reader.aim_at_holder()
    }

    async fn serve(self, visit: &Visit) -> Result<SecretaryView> {
        visit.control(Control::Restart).await
    }
}

impl Serve for SecretaryStop {
    fn aim(&mut self, visit: &Visit, reader: &Reader) -> Result<Aim> {
        visit.host.check_not_server()?;
        reader.aim_at_holder()
    }

    async fn serve(self, visit: &Visit) -> Result<SecretaryView> {
        visit.control(Control::Stop).await
    }
}

impl Serve for SecretaryOpen {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_holder()
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        visit.show_session(visit.control(Control::Open).await?.session.ok_or_else(|| phrase!("secretary-off"))?)
    }
}

/// Makes one if anything has happened since the last, and gives the latest.
impl Serve for SecretaryRecap {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        reader.aim_at_holder()
    }

    async fn serve(self, visit: &Visit) -> Result<RecapView> {
        visit.await_its_turn().await?;
        visit.control(Control::Recap).await?;
        visit.await_its_turn().await?;
        let Some((session, cue)) = visit.secretary()?.recap.and_then(|recap| recap.cue) else {
            return Ok(RecapView::default());
        };
        let (mut recap, events) =
            (RecapView::default(), visit.read(|reader| reader.view.events(session, cue + 1..u64::MAX))?);
        for (_, event) in events {
            match event.body {
                Body::User { .. } if recap.text.is_some() => break,
                Body::Assistant { text } => recap = RecapView { text: Some(text), at: Some(event.at) },
                Body::Error(fault) => return Err(fault),
                _ => {}
            }
        }
        Ok(recap)
    }
}
