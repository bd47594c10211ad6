//! A link keeps one connection to one other device, whichever of the two dialled it.

mod errands;
mod relay;
mod serve;
mod transfer;

use std::net::SocketAddr;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use actix::{Actor, Context, Handler};
use futures_util::FutureExt;

use super::Host;
use super::mail::{Posting, after, answers, post_all, post_until_dropped};
use super::supervisor::{Registry, Supervised};
use crate::locale::{Fault, Result};
use crate::model::id::DeviceId;
use crate::model::record::Record;
use crate::net::Peer;
use crate::phrase;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
/// A device that comes back dials us itself, so this only bounds the wait after a partition.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);

pub struct LinkActor {
    host: Host,
    device: DeviceId,
    hints: Vec<SocketAddr>,
    pause: Duration,
    /// The connection in use, and since when.
    line: Option<(Peer, Instant)>,
    /// A dial is always left to finish: the other side may have kept that connection.
    dials: usize,
    pausing: Option<Posting>,
}

/// The other device has dialled this one.
pub struct Arrived(pub Peer);

/// Don't wait out the pause. If the device has been removed, hang up instead.
pub struct Dial {
    /// Where the device has just been seen.
    pub hints: Option<Vec<SocketAddr>>,
}

struct Dialled(Result<Peer>);

struct Ended(Peer, Fault);

struct PauseOver;

answers!(Arrived => Result<()>, Dial => Result<()>, Dialled => (), Ended => (), PauseOver => ());

impl Supervised for LinkActor {
    type Key = DeviceId;
    const NAME: &str = "link";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.links
    }

    async fn build(host: Host, device: DeviceId) -> Result<Self> {
        Ok(Self { host, device, hints: Vec::new(), pause: FIRST_PAUSE, line: None, dials: 0, pausing: None })
    }
}

impl Actor for LinkActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        self.dial(false, context);
    }
}

impl Drop for LinkActor {
    fn drop(&mut self) {
        self.use_line(None);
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
        if !self.is_member() {
            self.use_line(None);
        }
        let news = hints.is_some_and(|hints| std::mem::replace(&mut self.hints, hints) != self.hints);
        self.dial(news, context);
        Ok(())
    }
}

impl Handler<PauseOver> for LinkActor {
    type Result = ();

    fn handle(&mut self, _: PauseOver, context: &mut Context<Self>) {
        self.dial(false, context);
    }
}

impl Handler<Dialled> for LinkActor {
    type Result = ();

    fn handle(&mut self, Dialled(outcome): Dialled, context: &mut Context<Self>) {
        self.dials -= 1;
        match outcome {
            Ok(peer) => self.adopt(peer, context),
            Err(_) if self.line.is_some() => {}
            Err(fault) => {
                if fault == phrase!("removed-here") {
                    self.host.is_removed.store(true, Ordering::Relaxed);
                }
                if self.pause <= 2 * FIRST_PAUSE {
                    tracing::info!(device = ?self.device, "cannot connect: {fault}");
                }
                self.pause(context);
            }
        }
    }
}

impl Handler<Ended> for LinkActor {
    type Result = ();

    fn handle(&mut self, Ended(peer, fault): Ended, context: &mut Context<Self>) {
        // One that gave way to a newer connection ends too, and that is no news.
        if let Some((_, since)) = self.line.as_ref().filter(|(current, _)| current.is_same(&peer)) {
            tracing::info!(device = ?self.device, "disconnected: {fault}");
            if since.elapsed() > self.pause {
                self.pause = FIRST_PAUSE;
            }
            self.use_line(None);
            self.pause(context);
        }
    }
}

impl LinkActor {
    /// With `news` of an address, it doesn't wait for a dial that is under way to fail.
    fn dial(&mut self, news: bool, context: &mut Context<Self>) {
        if self.line.is_some() || self.dials > usize::from(news) || self.host.is_stopping() || !self.is_member() {
            return;
        }
        let mut addresses = [self.known_addresses(), self.hints.clone()].concat();
        addresses.sort();
        addresses.dedup();
        let (network, device) = (self.host.network.clone(), self.device);
        self.dials += 1;
        post_all(context, async move { Dialled(network.dial(device, &addresses).await) }.into_stream());
    }

    fn pause(&mut self, context: &mut Context<Self>) {
        // It may be this device that is somewhere else now.
        self.host.spawn(async |host| host.publish_addresses().await);
        self.pausing = Some(post_until_dropped(context, after(self.pause, PauseOver)));
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
    }

    fn adopt(&mut self, peer: Peer, context: &mut Context<Self>) {
        if !self.is_member() || self.line.as_ref().is_some_and(|(current, _)| !peer.supersedes(current)) {
            return peer.close();
        }
        tracing::info!(device = ?self.device, address = %peer.address(), "connected");
        if !self.known_addresses().contains(&peer.address()) {
            self.host.store.write_behind([Record::Reached { device: self.device, address: peer.address() }].into());
        }
        self.use_line(Some(peer.clone()));
        post_all(context, serve::serve(self.host.clone(), peer.clone()).map(|fault| Ended(peer, fault)).into_stream());
    }

    fn use_line(&mut self, peer: Option<Peer>) {
        self.host.presence.send_modify(|lines| lines.set(self.device, peer.clone()));
        if let Some((earlier, _)) = std::mem::replace(&mut self.line, peer.map(|peer| (peer, Instant::now()))) {
            earlier.close();
        }
    }

    fn is_member(&self) -> bool {
        self.host.store.read(|view| view.is_member(self.device)).unwrap_or_default()
    }

    fn known_addresses(&self) -> Vec<SocketAddr> {
        let read = self.host.store.read(|view| {
            let published = view.device(self.device)?.into_iter().flat_map(|device| device.addresses);
            Ok(published.chain(view.reached(self.device)?).collect())
        });
        read.unwrap_or_default()
    }
}
