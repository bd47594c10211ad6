//! What the actors of one node share, and the order in which a node starts and stops.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use actix::{Arbiter, ArbiterHandle};
use futures_util::TryFutureExt;
use futures_util::future::join_all;
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_stream::wrappers::WatchStream;
use tokio_stream::{Stream, StreamExt};

use super::abroad::ContactLinks;
use super::agent::AgentActor;
use super::contact::ContactActor;
use super::feed::Feed;
use super::gateway::Gateway;
use super::link::LinkActor;
use super::node::NodeActor;
use super::notifier::NotifierActor;
use super::now;
use super::peers::LastConferred;
use super::presence::Presence;
use super::router::RouterActor;
use super::runner::RunnerActor;
use super::secretary::SecretaryActor;
use super::session::SessionActor;
use super::supervisor::Registry;
use crate::home::config::{Config, Notifications};
use crate::home::{Home, Identity};
use crate::locale::{Fault, Result};
use crate::model::Latest;
use crate::model::device::{Device, Role};
use crate::model::id::DeviceId;
use crate::model::record::Record;
use crate::model::session::Input;
use crate::model::text::{check_name, name_from};
use crate::net::{Network, Rebuff};
use crate::phrase;
use crate::programs::{Families, Programs};
use crate::store::Store;

/// Longer than a program's tree can take to end.
const STOP_TIMEOUT: Duration = Duration::from_secs(10);
const FAREWELL_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Settings {
    pub home: Home,
    pub config: Config,
    pub news: News,
    pub web: SocketAddr,
    pub token: String,
}

/// What this device is from now on. What is left out stays as it was.
#[derive(Default)]
pub struct News {
    pub name: Option<String>,
    pub role: Option<Role>,
}

#[derive(Clone)]
pub struct Host(Arc<Parts>);

pub struct Parts {
    pub me: DeviceId,
    pub web: SocketAddr,
    pub token: String,
    pub gateway: Gateway,
    pub(super) home: Home,
    pub(super) config: Config,
    /// The part of the configuration that can change while the node runs.
    pub(super) notifications: watch::Sender<Notifications>,
    pub(super) identity: Arc<Identity>,
    pub(super) store: Store,
    pub(super) network: Network,
    pub(super) programs: Programs,
    pub(super) feed: Feed,
    pub(super) presence: Presence,
    pub(super) contact_links: ContactLinks,
    pub(super) last_conferred: LastConferred,
    /// Held while a name is checked and taken, since agents' actors run side by side.
    pub(super) agent_names: tokio::sync::Mutex<()>,
    /// Held while edits that have waited are applied, so that no later one overtakes them.
    pub(super) settling: tokio::sync::Mutex<()>,
    pub(super) mending: tokio::sync::Mutex<()>,
    /// What links have found wrong, each under the device that it was found with.
    pub(super) link_problems: watch::Sender<BTreeMap<DeviceId, Fault>>,
    pub(super) arbiter: ArbiterHandle,
    pub(super) actors: Actors,
    stopping: watch::Sender<bool>,
}

#[derive(Default)]
pub(super) struct Actors {
    pub node: Registry<NodeActor>,
    pub router: Registry<RouterActor>,
    pub secretary: Registry<SecretaryActor>,
    pub runner: Registry<RunnerActor>,
    pub notifier: Registry<NotifierActor>,
    pub agents: Registry<AgentActor>,
    pub sessions: Registry<SessionActor>,
    pub links: Registry<LinkActor>,
    pub contacts: Registry<ContactActor>,
}

impl Deref for Host {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Host {
    /// The caller holds the home's lock, and runs an actix system.
    pub async fn boot(settings: Settings) -> Result<Self> {
        let Settings { home, config, news: News { name, role }, web, token } = settings;
        name.as_deref().map(check_name).transpose()?;
        let identity = Arc::new(Identity::load(&home)?);
        let network = Network::bind(&home, config.node.listen, &identity)?;
        let programs = Programs::new(&home, config.programs.clone(), Families::open(&home)?);
        let host = Self(Arc::new(Parts {
            me: identity.id(),
            store: Store::open(&home.folder("store")?, identity.clone())?,
            identity,
            web,
            token,
            home,
            notifications: watch::Sender::new(config.notifications.clone()),
            config,
            network,
            programs,
            gateway: Gateway::default(),
            feed: Feed::default(),
            presence: Presence::default(),
            contact_links: ContactLinks::default(),
            last_conferred: LastConferred::default(),
            agent_names: tokio::sync::Mutex::default(),
            settling: tokio::sync::Mutex::default(),
            mending: tokio::sync::Mutex::default(),
            link_problems: watch::Sender::default(),
            arbiter: Arbiter::current(),
            actors: Actors::default(),
            stopping: watch::Sender::default(),
        }));
        host.describe_device(name).await?;
        if let Some(role) = role {
            host.take_role(role).await?;
        }
        host.start_notifying().await?;
        if host.home.is_freshly_restored() {
            host.halt_what_a_backup_holds().await?;
        }
        // Before any request, so that nobody sees an approval that died with the last node.
        let interrupted = host.store.read(|view| view.active_sessions())?;
        join_all(interrupted.iter().map(|session| host.address::<SessionActor>(session.id))).await;
        host.start::<NodeActor>(());
        if !host.store.read(|view| view.runs_under_way())?.is_empty() {
            host.start::<RunnerActor>(());
        }
        host.reopen_gateway().await;
        Ok(host)
    }

    async fn describe_device(&self, name: Option<String>) -> Result<()> {
        match self.store.read(|view| view.device(self.me))? {
            Some(known) if let Some(name) = name.clone().filter(|name| *name != known.name) => {
                let name = Latest::after(self.store.read(|view| view.name_of(self.me))?.as_ref(), now(), name);
                self.store.write([Record::DeviceNamed(self.me, name)]).await?;
            }
            Some(_) => {}
            None => {
                let name = name.unwrap_or_else(|| name_from(&rustix::system::uname().nodename().to_string_lossy()));
                let device =
                    Device { revision: 1, addresses: self.network.addresses(), ..Device::founder(self.me, name) };
                self.store.write([Record::Device(device)]).await?;
            }
        }
        self.publish_addresses().await
    }

    async fn take_role(&self, role: Role) -> Result<()> {
        let (known, agents, secretary) =
            self.store.read(|view| Ok((view.this_device()?, view.agents()?, view.secretary()?)))?;
        let is_in_use = agents.iter().any(|agent| agent.device == self.me) || secretary.is_held_by(self.me);
        match role {
            _ if role == known.role => Ok(()),
            Role::Server if is_in_use => Err(phrase!("cannot-be-server")),
            _ => self.store.write([Record::Device(Device { revision: known.revision + 1, role, ..known })]).await,
        }
    }

    pub(super) async fn publish_addresses(&self) -> Result<()> {
        let (known, addresses) = (self.store.read(|view| view.this_device())?, self.network.addresses());
        if known.addresses == addresses {
            return Ok(());
        }
        self.store.write([Record::Device(Device { revision: known.revision + 1, addresses, ..known })]).await
    }

    /// For work that nobody waits for. Only from an actor.
    pub(super) fn spawn(&self, work: impl AsyncFnOnce(Self) -> Result<()> + 'static) {
        actix::spawn(work(self.clone()).unwrap_or_else(|fault| tracing::warn!("{fault}")));
    }

    /// Gives one at once, and another whenever the answer to a list may have changed.
    pub fn changes(&self) -> impl Stream<Item = ()> + use<> {
        let devices = WatchStream::from_changes(self.presence.subscribe());
        let contacts = WatchStream::from_changes(self.contact_links.subscribe());
        self.store.view_changes().merge(devices.map(drop)).merge(contacts.map(drop))
    }

    pub fn request_stop(&self) {
        self.stopping.send_replace(true);
    }

    pub(super) fn is_stopping(&self) -> bool {
        *self.stopping.borrow()
    }

    /// Ends when a stop is asked for, or with the fault that keeps the store from being written.
    pub async fn stop_wanted(&self) -> Result<()> {
        let mut stopping = self.stopping.subscribe();
        tokio::select! {
            _ = stopping.wait_for(|&stopping| stopping) => Ok(()),
            fault = self.store.failure() => Err(fault),
        }
    }

    /// Ends every program, stores the last of it, and lets the peers have that before it goes.
    pub async fn stop(&self) {
        self.request_stop();
        let stop = async |session| {
            _ = self.tell(session, Input::Drain(true)).await;
            self.end_program(session, Input::Cut(phrase!("turn-cut-by-stop"))).await
        };
        let everything = async {
            join_all(self.actors.sessions.keys().into_iter().map(stop)).await;
            self.programs.families.all_ended().await;
            self.store.flush().await
        };
        _ = timeout(STOP_TIMEOUT, everything).await;
        _ = timeout(FAREWELL_TIMEOUT, self.catch_up()).await;
        self.network.close().await;
    }

    pub async fn descends_from_a_program(&self, pid: Option<u32>) -> bool {
        self.programs.families.includes(pid).await
    }

    pub async fn is_a_programs_socket(&self, inode: u64) -> bool {
        self.programs.families.holds_socket(inode).await
    }

    pub(super) fn check_not_removed(&self) -> Result<()> {
        let removal = Rebuff::Removed.fault();
        let was_told = self.link_problems.borrow().values().any(|problem| *problem == removal);
        if was_told || self.store.read(|view| view.is_removed(self.me))? { Err(removal) } else { Ok(()) }
    }

    pub(super) fn problems(&self) -> Vec<Fault> {
        let Actors { node, router, secretary, runner, notifier, agents, sessions, links, contacts } = &self.actors;
        let of_links: BTreeSet<_> =
            self.link_problems.borrow().values().cloned().chain(self.check_not_removed().err()).collect();
        [
            Vec::from_iter(of_links),
            Vec::from_iter(self.gateway.problem.borrow().clone()),
            node.given_up(),
            router.given_up(),
            secretary.given_up(),
            runner.given_up(),
            notifier.given_up(),
            agents.given_up(),
            sessions.given_up(),
            links.given_up(),
            contacts.given_up(),
        ]
        .concat()
    }
}
