//! The root actor. It lets devices in, finds them on the network, and starts the other actors
//! that the account calls for.

use std::collections::HashSet;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use actix::{Actor, AtomicResponse, Context, Handler};
use futures_util::{FutureExt, StreamExt, stream};
use quinn::Incoming;
use tokio::sync::broadcast;
use tokio::time::timeout;
use tokio_stream::wrappers::BroadcastStream;

use super::link::{Arrived, Dial, LinkActor};
use super::mail::{Posting, after, alone, answers, post_all, post_until_dropped};
use super::secretary::SecretaryActor;
use super::supervisor::{Registry, Supervised};
use super::{Host, now};
use crate::home::random_bytes;
use crate::locale::Result;
use crate::model::Millis;
use crate::model::device::Device;
use crate::model::fault::Class;
use crate::model::id::DeviceId;
use crate::model::invite::{Code, Invite};
use crate::model::record::Record;
use crate::model::session::Owner;
use crate::model::text::check_name;
use crate::net::discovery::{Discovery, Sighting};
use crate::net::{Arrival, Standing};
use crate::phrase;
use crate::store::{Commit, LogKind};

/// Connections that haven't shown who they are. More are refused until some have.
const GREETINGS_MAX: usize = 32;
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
/// So that a flood of strangers can't fill the disk through the node's log.
const COMPLAINT_INTERVAL: Duration = Duration::from_secs(1);

pub struct NodeActor {
    host: Host,
    invite: Option<Invite>,
    /// Started once there is someone to find, so a device on its own stays silent.
    discovery: Option<(Discovery, Posting)>,
    sightings: broadcast::Sender<Sighting>,
    greetings: usize,
    last_complaint: Option<Instant>,
    /// Those whose removal has been seen to since this actor started.
    removed: HashSet<DeviceId>,
    /// How many sessions had been deleted when that was last seen to.
    deletions: u64,
}

/// Replaces any earlier invitation.
pub struct NewInvite;

/// Asks the local network who is there.
pub struct Browse;

struct Attempt;

struct Admit {
    code: Code,
    device: Device,
}

struct AccountChanged {
    /// Another device had a part in it.
    is_news: bool,
}

struct Knocked(Incoming);

struct Greeted(SocketAddr, Result<()>);

/// `None` when the search has ended by itself.
struct Browsed(Option<Sighting>);

answers! {
    NewInvite => Result<Code>,
    Browse => Result<broadcast::Receiver<Sighting>>,
    Attempt => Result<Code>,
    Admit => Result<Vec<Device>>,
    AccountChanged => (),
    Knocked => (),
    Greeted => (),
    Browsed => (),
}

impl Supervised for NodeActor {
    type Key = ();
    const NAME: &str = "node";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.node
    }

    async fn build(host: Host, (): ()) -> Result<Self> {
        Ok(Self {
            host,
            invite: None,
            discovery: None,
            sightings: broadcast::Sender::new(64),
            greetings: 0,
            last_complaint: None,
            removed: HashSet::new(),
            deletions: 0,
        })
    }
}

impl Actor for NodeActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        let network = self.host.network.clone();
        post_all(context, stream::unfold(network, async |network| Some((Knocked(network.accept().await?), network))));
        let commits = BroadcastStream::new(self.host.store.commits());
        let changes =
            commits.filter(|commit| std::future::ready(commit.as_ref().map_or(true, |it| it.changes_views())));
        let own = self.host.store.control();
        let is_news =
            move |commit: Commit| commit.logs.iter().any(|&(kind, log)| kind == LogKind::Control && log != own);
        let changes = stream::iter([true]).chain(changes.map(move |commit| commit.map_or(true, is_news)));
        post_all(context, changes.map(|is_news| AccountChanged { is_news }));
        if self.host.store.read(|view| view.devices()).is_ok_and(|devices| devices.len() > 1) {
            self.browse_or_log(context);
        }
    }
}

impl Handler<AccountChanged> for NodeActor {
    type Result = ();

    fn handle(&mut self, AccountChanged { is_news }: AccountChanged, _: &mut Context<Self>) {
        let host = &self.host;
        let Ok((devices, secretary)) = host.store.read(|view| Ok((view.devices()?, view.secretary()?))) else { return };
        devices.iter().filter(|device| device.id != host.me).for_each(|device| host.start::<LinkActor>(device.id));
        if secretary.is_held_by(host.me) {
            host.start::<SecretaryActor>(());
        }
        if is_news && let Err(fault) = self.take_news() {
            tracing::warn!("{fault}");
        }
    }
}

impl Handler<Knocked> for NodeActor {
    type Result = ();

    fn handle(&mut self, Knocked(incoming): Knocked, context: &mut Context<Self>) {
        if self.greetings >= GREETINGS_MAX {
            return incoming.refuse();
        }
        self.greetings += 1;
        let address = incoming.remote_address();
        let greeting = timeout(GREETING_TIMEOUT, greet(self.host.clone(), incoming));
        post_all(context, greeting.map(move |outcome| Greeted(address, outcome.unwrap_or(Ok(())))).into_stream());
    }
}

impl Handler<Greeted> for NodeActor {
    type Result = ();

    fn handle(&mut self, Greeted(address, outcome): Greeted, _: &mut Context<Self>) {
        self.greetings -= 1;
        // A dialler tries all of our addresses, and drops the connections that came second.
        if let Some(fault) = outcome.err().filter(|fault| fault.class() != Class::Lost)
            && self.last_complaint.is_none_or(|at| at.elapsed() >= COMPLAINT_INTERVAL)
        {
            self.last_complaint = Some(Instant::now());
            tracing::warn!(%address, "refused a connection: {fault}");
        }
    }
}

async fn greet(host: Host, incoming: Incoming) -> Result<()> {
    let standing = |device| match host.store.read(|view| Ok((view.is_member(device)?, view.is_removed(device)?))) {
        Ok((true, _)) if device != host.me => Standing::Member,
        Ok((_, true)) => Standing::Removed,
        _ => Standing::Stranger,
    };
    match host.network.greet(incoming, standing).await? {
        Arrival::Member(peer) => host.send::<LinkActor, _, _>(peer.device, Arrived(peer)).await,
        Arrival::Joiner(knock) => {
            let attempt = async || host.send::<NodeActor, _, _>((), Attempt).await;
            knock
                .answer(attempt, async |code, device| host.send::<NodeActor, _, _>((), Admit { code, device }).await)
                .await
        }
    }
}

impl Handler<Browsed> for NodeActor {
    type Result = ();

    fn handle(&mut self, Browsed(sighting): Browsed, context: &mut Context<Self>) {
        let Some(sighting) = sighting else { return self.browse_or_log(context) };
        _ = self.sightings.send(sighting.clone());
        if self.host.actors.links.keys().contains(&sighting.device) {
            let (host, dial) = (self.host.clone(), Dial { hints: Some(sighting.addresses) });
            actix::spawn(async move { host.send::<LinkActor, _, _>(sighting.device, dial).await });
        }
    }
}

impl Handler<NewInvite> for NodeActor {
    type Result = Result<Code>;

    fn handle(&mut self, _: NewInvite, context: &mut Context<Self>) -> Result<Code> {
        let code = Code::new(self.host.me, random_bytes());
        self.invite = Some(Invite::new(code, now() + self.host.config.node.invite_valid.as_millis() as Millis));
        self.browse_or_log(context);
        Ok(code)
    }
}

impl Handler<Browse> for NodeActor {
    type Result = Result<broadcast::Receiver<Sighting>>;

    fn handle(&mut self, _: Browse, context: &mut Context<Self>) -> Self::Result {
        self.browse(context).map(|()| self.sightings.subscribe())
    }
}

impl Handler<Attempt> for NodeActor {
    type Result = Result<Code>;

    fn handle(&mut self, _: Attempt, _: &mut Context<Self>) -> Result<Code> {
        self.invite.as_mut().ok_or_else(|| phrase!("code-none"))?.attempt(now())
    }
}

impl Handler<Admit> for NodeActor {
    type Result = AtomicResponse<Self, Result<Vec<Device>>>;

    fn handle(&mut self, Admit { code, device }: Admit, _: &mut Context<Self>) -> Self::Result {
        let invite = self.invite.as_mut().ok_or_else(|| phrase!("code-none"));
        let redeemed = match self.host.store.read(|view| view.is_removed(device.id)) {
            Ok(true) => Err(phrase!("removed-here")),
            _ => check_name(&device.name).and_then(|()| invite?.redeem(code)),
        };
        let store = self.host.store.clone();
        alone(self, async move {
            redeemed?;
            let account = store.read(|view| view.this_device())?.account;
            tracing::info!(device = ?device.id, name = device.name, "joined");
            store
                .write([Record::Device(Device { account, revision: device.revision.saturating_add(1), ..device })])
                .await?;
            store.read(|view| view.devices())
        })
    }
}

impl NodeActor {
    /// Sets going what other devices have asked of this one through their logs.
    fn take_news(&mut self) -> Result<()> {
        let host = self.host.clone();
        host.store.read(|view| {
            for device in view.removed_devices()?.into_iter().filter(|&it| it != host.me && self.removed.insert(it)) {
                host.spawn(async move |host| host.settle_removal(device).await);
            }
            if view.next_pending()?.is_some() && host.settling.try_lock().is_ok() {
                host.spawn(async |host| host.settle_outbox().await);
            }
            if std::mem::replace(&mut self.deletions, view.deletions()?) != self.deletions {
                host.spawn(async |host| host.sweep_deleted().await);
            }
            // The request to adopt one can be lost.
            let running = host.actors.sessions.keys();
            let arrivals = view
                .active_sessions()?
                .into_iter()
                .filter(|it| it.owner != Owner::Secretary && !running.contains(&it.id));
            arrivals.for_each(|session| host.spawn(async move |host| host.adopt(session.id).await));
            Ok(())
        })
    }

    fn browse(&mut self, context: &mut Context<Self>) -> Result<()> {
        if !self.host.config.node.mdns {
            return Ok(());
        }
        let discovery = match self.discovery.take() {
            Some((discovery, _)) => discovery,
            None => Discovery::start(self.host.me, self.host.network.address)?,
        };
        let sightings = discovery.browse()?.map(Some).chain(after(Duration::from_secs(1), None));
        self.discovery = Some((discovery, post_until_dropped(context, sightings.map(Browsed))));
        Ok(())
    }

    fn browse_or_log(&mut self, context: &mut Context<Self>) {
        if let Err(fault) = self.browse(context) {
            tracing::warn!("{fault}");
        }
    }
}
