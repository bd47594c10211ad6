//! A link keeps one connection to one other device, whichever of the two dialled it.

mod contact;
mod errands;
mod relay;
mod rivals;
mod serve;
mod transfer;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use actix::{Actor, Context, Handler};
use futures_util::FutureExt;

use super::mail::{Posting, after, answers, post_all, post_until_dropped};
use super::supervisor::{Registry, Supervised};
use super::{Host, now};
use crate::locale::{Fault, Result};
use crate::model::people::{Contact, Ending};
use crate::model::record::Record;
use crate::net::wire::Calling;
use crate::net::{Counterpart, Peer, Rebuff};
use crate::phrase;

/// Whoever has started the node is answered first, however many devices there are to dial. A request for one dials at once.
const FIRST_DIAL_AFTER: Duration = Duration::from_millis(5);
const FIRST_PAUSE: Duration = Duration::from_millis(100);
/// A device that comes back dials us itself, so this only bounds the wait after a partition.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
/// A message for them has their devices dialled at once.
const LONGEST_PAUSE_FOR_CONTACT: Duration = Duration::from_secs(60);
const CLOCKS_APART_MAX: Duration = Duration::from_mins(5);

pub struct LinkActor {
    host: Host,
    who: Counterpart,
    hints: Vec<SocketAddr>,
    pause: Duration,
    /// The connection in use, and since when.
    line: Option<(Peer, Instant)>,
    /// The start of the other node that the one in use took over from.
    earlier_boot: Option<u64>,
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
    type Key = Counterpart;
    const NAME: &str = "link";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.links
    }

    async fn build(host: Host, who: Counterpart) -> Result<Self> {
        Ok(Self {
            host,
            who,
            earlier_boot: None,
            hints: Vec::new(),
            pause: FIRST_PAUSE,
            line: None,
            dials: 0,
            pausing: None,
        })
    }
}

impl Actor for LinkActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        self.pausing = Some(post_until_dropped(context, after(FIRST_DIAL_AFTER, PauseOver)));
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
        if let (Err(rebuff), Some((peer, _))) = (self.host.standing(self.who), &self.line) {
            peer.rebuff(rebuff);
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
                self.heed(&fault);
                if self.pause <= 2 * FIRST_PAUSE {
                    tracing::info!(device = ?self.who.device, "cannot connect: {fault}");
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
            let fault = peer.explain(fault);
            tracing::info!(device = ?self.who.device, "disconnected: {fault}");
            if since.elapsed() > self.pause {
                self.pause = FIRST_PAUSE;
            }
            self.heed(&fault);
            self.host.standing(self.who).unwrap_or_else(|rebuff| peer.rebuff(rebuff));
            self.use_line(None);
            self.pause(context);
        }
    }
}

impl LinkActor {
    /// With `news` of an address, it doesn't wait for a dial that is under way to fail.
    fn dial(&mut self, news: bool, context: &mut Context<Self>) {
        if self.line.is_some()
            || self.dials > usize::from(news)
            || self.host.is_stopping()
            || self.host.standing(self.who).is_err()
        {
            return;
        }
        let mut addresses = [self.known_addresses(), self.hints.clone()].concat();
        addresses.sort();
        addresses.dedup();
        let (network, device) = (self.host.network.clone(), self.who.device);
        let card = || self.host.store.read(|view| view.card()).unwrap_or_default();
        let calling = self.who.contact.map(|contact| Calling { contact, card: card() });
        self.dials += 1;
        post_all(context, async move { Dialled(network.dial(device, calling, &addresses).await) }.into_stream());
    }

    fn pause(&mut self, context: &mut Context<Self>) {
        // It may be this device that is somewhere else now.
        self.host.spawn(async |host| host.publish_addresses().await);
        self.pausing = Some(post_until_dropped(context, after(self.pause, PauseOver)));
        self.pause = self.who.contact.map_or(LONGEST_PAUSE, |_| LONGEST_PAUSE_FOR_CONTACT).min(self.pause * 2);
    }

    fn adopt(&mut self, peer: Peer, context: &mut Context<Self>) {
        let (host, Counterpart { contact, device }) = (self.host.clone(), self.who);
        if let Err(rebuff) = host.standing(self.who) {
            return peer.rebuff(rebuff);
        }
        match &self.line {
            // A node that has been succeeded doesn't come back, unless it was a copy that succeeded it.
            Some(_) if self.earlier_boot == Some(peer.hello.boot) => {
                self.report(Some(phrase!("twin-seen", device = host.device_name(device))));
                return peer.rebuff(Rebuff::Twin);
            }
            Some((current, _)) if !peer.supersedes(current) => return peer.close(),
            Some((current, _)) if current.hello.boot != peer.hello.boot => self.earlier_boot = Some(current.hello.boot),
            _ => {}
        }
        tracing::info!(?device, address = %peer.address(), "connected");
        let apart = Duration::from_millis(now().abs_diff(peer.hello.now));
        let minutes = (apart > CLOCKS_APART_MAX).then_some(apart.as_secs() / 60);
        self.report(
            minutes.map(|minutes| phrase!("clocks-apart", device = host.device_name(device), minutes = minutes)),
        );
        if !self.known_addresses().contains(&peer.address()) && self.is_worth_remembering(&peer) {
            host.store.write_behind([Record::Reached { device, address: peer.address() }].into());
        }
        self.use_line(Some(peer.clone()));
        let serving = match contact {
            Some(contact) => contact::serve(host, peer.clone(), contact).boxed_local(),
            None => serve::serve(host, peer.clone()).boxed_local(),
        };
        post_all(context, serving.map(|fault| Ended(peer, fault)).into_stream());
    }

    /// A contact could fill the log by calling from one port after another.
    fn is_worth_remembering(&self, peer: &Peer) -> bool {
        self.who.contact.is_none() || peer.was_dialled_by(self.host.me)
    }

    /// Takes note of why the other device turned this one away.
    fn heed(&self, fault: &Fault) {
        match self.who.contact {
            None if [Rebuff::Removed.fault(), Rebuff::Twin.fault()].contains(fault) => self.report(Some(fault.clone())),
            Some(contact) if *fault == Rebuff::NoLongerAContact.fault() && self.host.standing(self.who).is_ok() => {
                self.host.store.write_behind([Record::Contact(Contact::ending(contact, Ending::ByThem))].into());
            }
            _ => {}
        }
    }

    /// In place of what this link had found before. Only a member's shows in the node's status.
    fn report(&self, problem: Option<Fault>) {
        self.host.link_problems.send_modify(|problems| {
            if problems.remove(&self.who.device) != problem {
                problem.iter().for_each(|problem| tracing::warn!("{problem}"));
            }
            problems.extend(problem.filter(|_| self.who.contact.is_none()).map(|problem| (self.who.device, problem)));
        });
    }

    fn use_line(&mut self, peer: Option<Peer>) {
        match self.who.contact {
            None => self.host.presence.send_modify(|lines| lines.set(self.who.device, peer.clone())),
            Some(_) => self.host.contact_links.send_modify(|lines| {
                lines.remove(&self.who);
                lines.extend(peer.clone().map(|peer| (self.who, peer)));
            }),
        }
        if let Some((earlier, _)) = std::mem::replace(&mut self.line, peer.map(|peer| (peer, Instant::now()))) {
            earlier.close();
        }
    }

    fn known_addresses(&self) -> Vec<SocketAddr> {
        let Counterpart { contact, device } = self.who;
        let read = self.host.store.read(|view| {
            let published = match contact {
                None => view.device(device)?.map(|it| it.addresses),
                Some(contact) => view.contact(contact)?.devices().get(&device).map(|it| it.addresses.clone()),
            };
            Ok(published.into_iter().flatten().chain(view.reached(device)?).collect())
        });
        read.unwrap_or_default()
    }
}
