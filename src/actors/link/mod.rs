//! A link keeps one connection to one other device, whichever of the two dialled it.

mod errands;
mod serve;
mod transfer;

use std::net::SocketAddr;
use std::time::Duration;

use actix::{Actor, ActorFutureExt, AsyncContext, Context, Handler, Message, SpawnHandle, WrapFuture};

use super::Host;
use super::supervisor::{Registry, Supervised};
use crate::locale::Result;
use crate::model::id::DeviceId;
use crate::model::record::Record;
use crate::net::Peer;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
/// A device that comes back dials us itself, so this only bounds the wait after a partition.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);

pub struct LinkActor {
    host: Host,
    device: DeviceId,
    hints: Vec<SocketAddr>,
    pause: Duration,
    state: State,
    /// The future that belongs to `state`.
    work: SpawnHandle,
}

enum State {
    Waiting,
    Dialling,
    Up(Peer),
}

pub struct Arrived(pub Peer);

impl Message for Arrived {
    type Result = Result<()>;
}

/// Don't wait out the pause.
pub struct Dial {
    /// Where the device has just been seen.
    pub hints: Option<Vec<SocketAddr>>,
}

impl Message for Dial {
    type Result = Result<()>;
}

impl Supervised for LinkActor {
    type Key = DeviceId;
    const NAME: &str = "link";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.links
    }

    async fn build(host: Host, device: DeviceId) -> Result<Self> {
        Ok(Self {
            host,
            device,
            hints: Vec::new(),
            pause: FIRST_PAUSE,
            state: State::Waiting,
            work: SpawnHandle::default(),
        })
    }
}

impl Actor for LinkActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        self.dial(context);
    }
}

impl Drop for LinkActor {
    fn drop(&mut self) {
        self.set_state(State::Waiting);
    }
}

impl Handler<Arrived> for LinkActor {
    type Result = Result<()>;

    fn handle(&mut self, Arrived(peer): Arrived, context: &mut Context<Self>) -> Result<()> {
        self.adopt(peer, context);
        Ok(())
    }
}

impl Handler<Dial> for LinkActor {
    type Result = Result<()>;

    fn handle(&mut self, Dial { hints }: Dial, context: &mut Context<Self>) -> Result<()> {
        let news = hints.is_some_and(|hints| std::mem::replace(&mut self.hints, hints) != self.hints);
        if matches!(self.state, State::Waiting) || news && matches!(self.state, State::Dialling) {
            context.cancel_future(self.work);
            self.dial(context);
        }
        Ok(())
    }
}

impl LinkActor {
    fn dial(&mut self, context: &mut Context<Self>) {
        if self.host.is_stopping() {
            return;
        }
        let mut addresses = [self.known_addresses(), self.hints.clone()].concat();
        addresses.sort();
        addresses.dedup();
        let (network, device) = (self.host.network.clone(), self.device);
        let attempt = async move { network.dial(device, &addresses).await };
        self.set_state(State::Dialling);
        self.work = context.spawn(attempt.into_actor(self).map(|outcome, link, context| match outcome {
            Ok(peer) => link.adopt(peer, context),
            Err(_) if !matches!(link.state, State::Dialling) => {}
            Err(fault) => {
                if link.pause == FIRST_PAUSE {
                    tracing::info!(device = ?link.device, "cannot connect: {fault}");
                }
                link.wait(context);
            }
        }));
    }

    fn wait(&mut self, context: &mut Context<Self>) {
        self.set_state(State::Waiting);
        self.work = context.run_later(self.pause, Self::dial);
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
    }

    /// A dial that is under way is left to finish: the other side may have kept that connection.
    fn adopt(&mut self, peer: Peer, context: &mut Context<Self>) {
        match &self.state {
            State::Up(current) if !peer.supersedes(current) => return peer.close(),
            State::Up(_) | State::Waiting => _ = context.cancel_future(self.work),
            State::Dialling => {}
        }
        tracing::info!(device = ?self.device, address = %peer.address(), "connected");
        if !self.known_addresses().contains(&peer.address()) {
            self.host.store.write_behind([Record::Reached { device: self.device, address: peer.address() }].into());
        }
        self.set_state(State::Up(peer.clone()));
        let began = std::time::Instant::now();
        self.work =
            context.spawn(serve::serve(self.host.clone(), peer).into_actor(self).map(move |fault, link, context| {
                tracing::info!(device = ?link.device, "disconnected: {fault}");
                if began.elapsed() > link.pause {
                    link.pause = FIRST_PAUSE;
                }
                link.wait(context);
            }));
    }

    fn set_state(&mut self, state: State) {
        let earlier = std::mem::replace(&mut self.state, state);
        self.host.presence.send_if_modified(|lines| match &self.state {
            State::Up(peer) => {
                lines.insert(self.device, peer.clone());
                true
            }
            _ => lines.remove(&self.device).is_some(),
        });
        if let State::Up(peer) = earlier {
            peer.close();
        }
    }

    fn known_addresses(&self) -> Vec<SocketAddr> {
        let read = self.host.store.read(|view| {
            let published = view.device(self.device)?.into_iter().flat_map(|device| device.addresses);
            Ok(published.chain(view.reached(self.device)?).collect())
        });
        read.unwrap_or_default()
    }
}
