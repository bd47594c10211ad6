//! Letting devices in: members and contacts by their keys, and newcomers by a one-time code.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use actix::{Context, Handler};
use futures_util::FutureExt;
use quinn::Incoming;
use tokio::time::timeout;

use super::NodeActor;
use crate::actors::complaints::Complaints;
use crate::actors::link::{Arrived, LinkActor};
use crate::actors::mail::{answers, post_all};
use crate::actors::{Host, now};
use crate::home::random_bytes;
use crate::locale::{Fault, Result};
use crate::model::Millis;
use crate::model::device::Device;
use crate::model::id::DeviceId;
use crate::model::invite::{Code, Invite, Occasion};
use crate::model::record::Record;
use crate::model::text::{check_name, unused_name};
use crate::net::Arrival;
use crate::net::pairing::{Knock, Paired};
use crate::net::wire::Calling;
use crate::phrase;

/// Connections that haven't shown who they are. More are refused until some have.
const GREETINGS_MAX: usize = 256;
/// So that one host can't take all the room.
const GREETINGS_PER_HOST_MAX: usize = 24;
/// Past this, a caller first has to show that its address is its own.
const UNPROVED_GREETINGS_MAX: usize = 8;
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Porch {
    /// Each with the name that the person has for whoever uses it.
    invites: HashMap<Occasion, (Invite, Option<String>)>,
    greetings: HashMap<IpAddr, usize>,
    complaints: Complaints,
}

/// Replaces any earlier invitation for the same occasion.
pub struct NewInvite(pub Occasion, pub Option<String>);

pub struct Knocked(pub Incoming);

struct Attempt(Occasion);

struct Redeem(Occasion, Code);

struct Greeted(SocketAddr, Result<()>);

answers! {
    NewInvite => Result<Code>,
    Attempt => Result<Code>,
    Redeem => Result<Option<String>>,
    Knocked => (),
    Greeted => (),
}

impl Porch {
    fn invite(&mut self, occasion: Occasion) -> Result<&mut (Invite, Option<String>)> {
        self.invites.get_mut(&occasion).ok_or_else(|| phrase!("code-none"))
    }

    fn complain(&mut self, address: SocketAddr, fault: &Fault) {
        if self.complaints.admit(fault) {
            tracing::warn!(%address, "refused a connection: {fault}");
        }
    }
}

impl Handler<Knocked> for NodeActor {
    type Result = ();

    fn handle(&mut self, Knocked(incoming): Knocked, context: &mut Context<Self>) {
        let (address, porch) = (incoming.remote_address(), &mut self.porch);
        let waiting: usize = porch.greetings.values().sum();
        if waiting >= UNPROVED_GREETINGS_MAX && !incoming.remote_address_validated() {
            return drop(incoming.retry());
        }
        if waiting >= GREETINGS_MAX || porch.greetings.get(&address.ip()) >= Some(&GREETINGS_PER_HOST_MAX) {
            porch.complain(address, &phrase!("too-many-connections"));
            return incoming.refuse();
        }
        *porch.greetings.entry(address.ip()).or_default() += 1;
        let greeting = timeout(GREETING_TIMEOUT, self.host.clone().greet(incoming));
        post_all(context, greeting.map(move |outcome| Greeted(address, outcome.unwrap_or(Ok(())))).into_stream());
    }
}

impl Handler<Greeted> for NodeActor {
    type Result = ();

    fn handle(&mut self, Greeted(address, outcome): Greeted, _: &mut Context<Self>) {
        self.porch.greetings.entry(address.ip()).and_modify(|count| *count -= 1);
        self.porch.greetings.retain(|_, count| *count > 0);
        if let Err(fault) = outcome {
            self.porch.complain(address, &fault);
        }
    }
}

impl Handler<NewInvite> for NodeActor {
    type Result = Result<Code>;

    fn handle(&mut self, NewInvite(occasion, name): NewInvite, context: &mut Context<Self>) -> Result<Code> {
        let code = Code::new(self.host.me, random_bytes());
        let invite = Invite::new(code, now() + self.host.config.node.invite_valid.as_millis() as Millis);
        self.porch.invites.insert(occasion, (invite, name));
        self.browse_or_log(context);
        Ok(code)
    }
}

impl Handler<Attempt> for NodeActor {
    type Result = Result<Code>;

    fn handle(&mut self, Attempt(occasion): Attempt, _: &mut Context<Self>) -> Result<Code> {
        self.porch.invite(occasion)?.0.attempt(now())
    }
}

impl Handler<Redeem> for NodeActor {
    type Result = Result<Option<String>>;

    fn handle(&mut self, Redeem(occasion, code): Redeem, _: &mut Context<Self>) -> Self::Result {
        let (invite, name) = self.porch.invite(occasion)?;
        invite.redeem(code).map(|()| name.take())
    }
}

impl Host {
    async fn greet(self, incoming: Incoming) -> Result<()> {
        let admit = async |who, calling: Option<Calling>| {
            if let Some(Calling { contact, card }) = calling {
                self.learn_of_caller(contact, card).await;
            }
            self.standing(who)
        };
        match self.network.greet(incoming, admit).await? {
            Arrival::Known(peer) => self.send::<LinkActor, _, _>(peer.who, Arrived(peer)).await,
            Arrival::Newcomer(knock) => self.answer_knock(knock).await,
        }
    }

    async fn answer_knock(&self, knock: Knock) -> Result<()> {
        let occasion = knock.occasion;
        let attempt = async || self.send::<NodeActor, _, _>((), Attempt(occasion)).await;
        let redeem = async |code| self.send::<NodeActor, _, _>((), Redeem(occasion, code)).await;
        match occasion {
            Occasion::Join => {
                let admit = async |code, Paired { device, said, .. }| {
                    self.check_joiner(device, &said)?;
                    redeem(code).await?;
                    self.admit_member(said).await
                };
                knock.answer(attempt, admit).await
            }
            Occasion::Meet => {
                let admit = async |code, paired: Paired<_>| {
                    self.check_not_a_member(paired.device)?;
                    self.add_contact(paired, redeem(code).await?).await?;
                    self.introduction().await
                };
                knock.answer(attempt, admit).await
            }
        }
    }

    fn check_joiner(&self, key: DeviceId, device: &Device) -> Result<()> {
        match self.store.read(|view| view.is_removed(key))? {
            true => Err(phrase!("removed-here")),
            false if device.id != key => Err(phrase!("code-wrong")),
            false => check_name(&device.name),
        }
    }

    async fn admit_member(&self, device: Device) -> Result<Vec<Device>> {
        let (account, known, taken) = self
            .store
            .read(|view| Ok((view.this_device()?.account, view.device(device.id)?, view.names_beside(None)?)))?;
        let (name, revision) = match known {
            // It has lost its store, and its name with that.
            Some(known) => (known.name, known.revision.max(device.revision)),
            None => (unused_name(&device.name, |name| taken.iter().any(|it| it == name)), device.revision),
        };
        tracing::info!(device = ?device.id, name, "joined");
        self.store
            .write([Record::Device(Device { account, name, revision: revision.saturating_add(1), ..device })])
            .await?;
        // Before it is welcomed: if this device then goes off for good, contacts still know the new one.
        self.sign_roster_for_contacts().await?;
        self.store.read(|view| view.devices())
    }
}
