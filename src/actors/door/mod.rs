//! The one door. Every request, whoever sent it, takes the same three steps: find what it is
//! aimed at, decide whether its caller may, and serve it on the device that hosts its target.

mod abroad;
mod agents;
mod board;
mod chat;
mod custody;
mod deeds;
mod devices;
mod doctor;
mod fork;
mod guests;
mod handoff;
mod history;
mod import;
mod inbox;
mod memory;
mod messages;
mod moves;
mod names;
mod notifications;
mod outbox;
mod pairing;
mod people;
mod programs;
mod reader;
mod search;
mod secretary;
mod sessions;
mod settings;
mod usage;
mod workflows;

use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;

pub use self::reader::{Hearsay, Reader};
pub use self::secretary::clear_desk;
use super::abroad::GuestFollower;
use super::follow::OwnFollower;
use super::session::{Tell, Told};
use super::{Follower, Host, now};
use crate::home::unblock;
use crate::locale::{Language, Result};
use crate::model::access::{self, Act, Caller, Decision, Stake};
use crate::model::fault::Class;
use crate::model::id::{DeviceId, ItemId, RequestId, SessionId};
use crate::model::record::Record;
use crate::model::reply::Done;
use crate::model::request::{Call, Method, Request, SessionFollow};
use crate::model::session::Input;
use crate::net::wire::Errand;
use crate::phrase;
use crate::store::View;

/// How often a request is put again after its target moved or restarted under it.
const RETRIES_MAX: u32 = 3;

trait Serve: Method {
    /// Unless a request says otherwise, here or in its aim, only the person may make it.
    const READS_ONLY: bool = false;
    /// A server faces the network, and so is no place from which to change the secretary.
    const NOT_ON_SERVER: bool = false;

    /// Also replaces the names in the request with ids, so that it means the same everywhere.
    fn aim(&mut self, visit: &Visit, _reader: &Reader) -> Result<Aim> {
        if Self::NOT_ON_SERVER {
            visit.host.check_not_server()?;
        }
        Ok(Aim { place: Place::Anywhere, stake: if Self::READS_ONLY { Stake::Read } else { Stake::Personal } })
    }

    async fn serve(self, visit: &Visit) -> Result<Self::Reply>;
}

struct Aim {
    place: Place,
    stake: Stake,
}

/// Where a request is served.
#[derive(Clone, Copy)]
enum Place {
    /// Wherever it arrives.
    Anywhere,
    On(DeviceId),
    /// On this device, because it holds the secretary.
    Holder(DeviceId),
}

impl Aim {
    fn personal_on(device: DeviceId) -> Self {
        Self { place: Place::On(device), stake: Stake::Personal }
    }

    /// At the device of that name, or else at this one.
    fn at(device: &mut Option<String>, stake: Stake, reader: &Reader) -> Result<Self> {
        let id = device.as_deref().map(|name| reader.find_device(name)).transpose()?.map(|device| device.id);
        *device = id.map(|id| id.to_string());
        Ok(Self { place: id.map_or(Place::Anywhere, Place::On), stake })
    }

    fn act(act: Act) -> Self {
        Self { place: Place::On(act.device), stake: Stake::Act(Box::new(act)) }
    }

    fn device(&self) -> Option<DeviceId> {
        match self.place {
            Place::Anywhere => None,
            Place::On(device) | Place::Holder(device) => Some(device),
        }
    }
}

/// One request's stay at this node.
#[derive(Clone)]
struct Visit {
    host: Host,
    id: RequestId,
    caller: Caller,
    language: Language,
    hearsay: Hearsay,
    /// A call of the secretary's or a guest's, whose permission is checked again as it takes effect.
    provided: Option<Box<Call>>,
}

macro_rules! dispatch {
    ($($method:literal $name:ident $fields:tt -> $reply:ty;)+) => {
        impl Visit {
            fn aim(&self, request: &mut Request, reader: &Reader) -> Result<Aim> {
                match request { $(Request::$name(request) => request.aim(self, reader)),+ }
            }

            fn serve(&self, request: Request) -> BoxFuture<'_, Result<String>> {
                match request {
                    $(Request::$name(request) => request.serve(self).map(|reply| reply.map(|reply| json(&reply))).boxed()),+
                }
            }
        }
    };
}

crate::with_requests!(dispatch);

pub(super) fn json(reply: &impl serde::Serialize) -> String {
    serde_json::to_string(reply).expect("replies are plain data")
}

impl Host {
    /// The reply is JSON.
    pub async fn call(&self, call: Call) -> Result<String> {
        if call.caller == Caller::Person && call.request.shows_presence() {
            self.note_presence().await?;
        }
        self.call_unattended(call).await
    }

    /// For what a page that is left open asks by itself, which is no sign that the person is present.
    pub async fn call_unattended(&self, call: Call) -> Result<String> {
        self.call_noting(call, Hearsay::default()).await
    }

    /// For what they have set going earlier, and so no sign that they are present.
    pub(super) async fn call_for_the_person(&self, id: RequestId, request: Request) -> Result<String> {
        let call = Call { id, caller: Caller::Person, language: Language::English, request };
        Visit::new(self, &call).pass(call.request, true).await
    }

    pub(super) async fn call_noting(&self, call: Call, hearsay: Hearsay) -> Result<String> {
        let visit = Visit { hearsay, ..Visit::new(self, &call) };
        let attempt = || async {
            match call.caller {
                Caller::Secretary(mandate) if !mandate.allowed => {
                    visit.pass_as_deed(mandate, call.request.clone()).boxed().await
                }
                _ => visit.pass(call.request.clone(), true).await,
            }
        };
        let mut retries = 0;
        loop {
            match self.with_latest(attempt).await {
                Err(fault) if fault.class() == Class::Abroad => {
                    return visit.serve_abroad(call.request, fault).boxed().await;
                }
                Err(fault) if fault.class() == Class::Again && retries < RETRIES_MAX => retries += 1,
                outcome => return outcome,
            }
            tokio::time::sleep(Duration::from_millis(10 << retries)).await;
        }
    }

    async fn note_presence(&self) -> Result<()> {
        let change = |view: &View| {
            view.secretary()?.seeing_the_person(self.me, now()).map(|it| view.secretary_record(it)).transpose()
        };
        match self.store.read(change)? {
            Some(record) => self.store.write([record]).await,
            None => Ok(()),
        }
    }

    /// A forwarded call is checked afresh, and never forwarded again.
    pub(super) async fn serve_forwarded(&self, call: Call) -> Result<String> {
        if call.request.may_edit() {
            self.settle_outbox().await?;
        }
        Visit::new(self, &call).pass(call.request, false).await
    }

    pub(super) fn check_still_allowed(&self, mut call: Call) -> Result<()> {
        match Visit::new(self, &call).decide(&mut call.request)? {
            (_, Decision::Allow) => Ok(()),
            (_, Decision::Ask) => Err(phrase!("again")),
        }
    }

    pub async fn follow(&self, follow: SessionFollow, language: Language) -> Result<Follower> {
        let find = || async {
            match self.follow_own(&follow, language) {
                Err(fault) if fault.class() == Class::Abroad => {
                    let (owner, stay) =
                        self.store.read(|view| Reader::new(self, view, language).find_stay(&follow.session))?;
                    let from = follow.first(stay.events);
                    Ok(Follower::Guest(GuestFollower::new(self.clone(), owner, stay.session, from, language)))
                }
                own => own.map(Follower::Own),
            }
        };
        self.with_latest(find).await
    }

    pub(super) fn follow_own(&self, follow: &SessionFollow, language: Language) -> Result<OwnFollower> {
        self.store.read(|view| {
            let session = Reader::new(self, view, language).find_session(&follow.session)?.id;
            Ok(OwnFollower::new(self.clone(), session, follow.first(view.log_length(session)?), language))
        })
    }

    /// What isn't found may have been made on another device a moment ago.
    async fn with_latest<T, F: Future<Output = Result<T>>>(&self, attempt: impl Fn() -> F) -> Result<T> {
        match attempt().await {
            Err(fault) if fault.class() == Class::Unknown && self.catch_up().await => attempt().await,
            outcome => outcome,
        }
    }
}

impl Visit {
    fn new(host: &Host, call: &Call) -> Self {
        let provided = matches!(call.caller, Caller::Secretary(_) | Caller::Guest(_)).then(|| Box::new(call.clone()));
        Self {
            host: host.clone(),
            id: call.id,
            caller: call.caller,
            language: call.language,
            hearsay: Hearsay::default(),
            provided,
        }
    }

    async fn pass(&self, mut request: Request, first_stop: bool) -> Result<String> {
        let (aim, decision) = self.decide(&mut request)?;
        if self.host.is_stopping() && !matches!(aim.stake, Stake::Read) {
            return Err(phrase!("node-stopping"));
        }
        // Its own device decides whether it asks. One that knows better has it decide again.
        if decision == Decision::Ask {
            return Err(phrase!("again"));
        }
        match aim.device().filter(|&device| device != self.host.me) {
            None => self.serve(request).await,
            Some(device) if first_stop => self.forward(device, request).await.map_err(|fault| match aim.place {
                Place::Holder(_) if fault.class() == Class::Offline => {
                    phrase!("holder-offline", device = self.host.device_name(device))
                }
                _ => fault,
            }),
            Some(_) => Err(phrase!("again")),
        }
    }

    async fn forward(&self, device: DeviceId, request: Request) -> Result<String> {
        // Whether the secretary may is for the moment, and can't be kept for later.
        let kept = (request.can_wait() && self.caller == Caller::Person).then(|| request.clone());
        let call = Call { id: self.id, caller: self.caller, language: self.language, request };
        match (self.host.ask(device, Errand::Call(Box::new(call))).await, kept) {
            // If it did take effect there, its id keeps it from doing so again.
            (Err(fault), Some(request)) if matches!(fault.class(), Class::Offline | Class::Lost) => {
                self.defer(device, self.read(|reader| reader.as_edit(request))?).await
            }
            (outcome, _) => outcome,
        }
    }

    fn decide(&self, request: &mut Request) -> Result<(Aim, Decision)> {
        self.read(|reader| {
            let aim = match self.caller {
                Caller::Guest(guest) => reader.aim_for_guest(guest, request, reader.view.applied(self.id)?)?,
                _ => self.aim(request, reader)?,
            };
            let errand = match self.caller {
                // A repeat does nothing, and gets the answer that it got before.
                Caller::Secretary(_) if reader.view.applied(self.id)? => return Ok((aim, Decision::Allow)),
                Caller::Secretary(mandate) => reader.errand(mandate)?,
                Caller::Person | Caller::Program | Caller::Guest(_) => None,
            };
            let decision = access::decide(self.caller, &aim.stake, &reader.view.secretary()?, errand.as_ref())?;
            Ok((aim, decision))
        })
    }

    /// For one of several effects, each of which has to happen once.
    fn part(&self, name: &str) -> Self {
        Self { id: RequestId::derive(&[self.id.as_ref(), name.as_bytes()]), ..self.clone() }
    }

    fn read<T>(&self, read: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        self.host.store.read(|view| {
            read(&Reader { host: &self.host, view, language: self.language, hearsay: Some(&self.hearsay) })
        })
    }

    /// On another thread, since no stream may wait for what takes longer the more history there is.
    async fn read_at_length<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Reader) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let visit = self.clone();
        unblock(move || visit.read(read)).await
    }

    fn is_repeat(&self) -> Result<bool> {
        self.host.store.read(|view| view.applied(self.id))
    }

    /// Stores the request's effect, unless this is a repeat of it.
    async fn commit(&self, mut records: Vec<Record>) -> Result<()> {
        if self.is_repeat()? {
            return Ok(());
        }
        records.push(Record::Applied(self.id));
        self.host.store.write(records).await
    }

    /// Closes those of the items that are open and with the person.
    async fn mark_read(&self, items: Vec<ItemId>) -> Result<Done> {
        let filed: Vec<_> = self.read(|reader| items.iter().map(|&item| reader.view.item(item)).collect())?;
        let unread = filed.into_iter().flatten().filter(|it| it.closed.is_none() && !it.custody.with_secretary());
        let closings: Vec<_> = unread.map(|it| Record::close(it.item.id, now(), phrase!("closed-read"))).collect();
        if !closings.is_empty() {
            self.commit(closings).await?;
        }
        Ok(Done {})
    }

    fn telling(&self, input: Input) -> Tell {
        Tell { id: Some(self.id), provided: self.provided.clone(), ..input.into() }
    }

    async fn tell(&self, session: SessionId, input: Input) -> Result<Told> {
        self.host.tell(session, self.telling(input)).await
    }
}
