//! Asking other devices.

use std::time::{Duration, Instant, SystemTime};

use futures_util::future::join_all;
use tokio::time::timeout;

use super::Host;
use super::link::{Dial, LinkActor};
use super::presence::Route;
use crate::locale::Result;
use crate::model::device::Role;
use crate::model::fault::Class;
use crate::model::id::{DeviceId, LogId, short};
use crate::net::wire::{Causal, Errand, Purpose};
use crate::phrase;

/// How long a request waits for a device that isn't connected, before it calls it offline.
pub const REACH_TIMEOUT: Duration = Duration::from_secs(2);

/// Wall-clock time that the monotonic clock has missed, beyond this, means that the machine slept.
const SLEEP_MIN: Duration = Duration::from_secs(5);

pub type LastConferred = tokio::sync::Mutex<Option<(SystemTime, Instant)>>;

impl Host {
    pub(super) fn is_online(&self, device: DeviceId) -> bool {
        device == self.me || self.presence.borrow().route(device).is_some()
    }

    pub(super) fn is_server(&self) -> Result<bool> {
        Ok(self.store.read(|view| view.this_device())?.role == Role::Server)
    }

    pub(super) fn check_not_server(&self) -> Result<()> {
        if self.is_server()? { Err(phrase!("not-on-server", device = self.device_name(self.me))) } else { Ok(()) }
    }

    pub(super) fn device_name(&self, device: DeviceId) -> String {
        self.store.read(|view| view.device(device)).ok().flatten().map_or_else(|| short(device), |known| known.name)
    }

    pub(super) async fn reach(&self, device: DeviceId) -> Result<Route> {
        let mut lines = self.presence.subscribe();
        if self.store.read(|view| view.is_removed(device))? {
            return Err(phrase!("device-removed", device = self.device_name(device)));
        }
        if !self.is_online(device) {
            self.send::<LinkActor, _, _>(device.into(), Dial { hints: None }).await?;
            _ = timeout(REACH_TIMEOUT, lines.wait_for(|lines| lines.route(device).is_some())).await;
        }
        let route = lines.borrow().route(device);
        route.ok_or_else(|| {
            self.check_not_removed()
                .err()
                .unwrap_or_else(|| phrase!("device-offline", device = self.device_name(device)))
        })
    }

    /// Has `device`, which may be this one, run an errand. The reply is JSON.
    pub(super) async fn ask(&self, device: DeviceId, errand: Errand) -> Result<String> {
        if device == self.me {
            return self.run_errand(errand).await;
        }
        let route = self.reach(device).await?;
        let purpose = Purpose::Errand(self.causal(errand)?);
        let exchange = async { route.open(&purpose).await?.receive::<Causal<Result<String>>>().await };
        match exchange.await {
            Ok(reply) => {
                self.come_level(reply.after).await;
                reply.body
            }
            // The connection gave way to a newer one.
            Err(_) if self.presence.borrow().route(device).is_some_and(|now| !now.peer.is_same(&route.peer)) => {
                Err(phrase!("again"))
            }
            Err(_) => Err(phrase!("no-reply", device = self.device_name(device))),
        }
    }

    /// Whether `device` has everything that this one wrote, and this one all that it wrote.
    pub(super) async fn catch_up_with(&self, device: DeviceId) -> bool {
        let attempts = async {
            while let Err(fault) = self.ask(device, Errand::CatchUp).await {
                if fault.class() == Class::Offline {
                    return false;
                }
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
            true
        };
        timeout(REACH_TIMEOUT + Duration::from_secs(1), attempts).await.unwrap_or(false)
    }

    /// [`Self::catch_up_with`] every device that can be reached. Returns whether there is any.
    pub(super) async fn catch_up(&self) -> bool {
        let devices = self.store.read(|view| view.devices()).unwrap_or_default().into_iter().map(|device| device.id);
        !join_all(
            devices
                .filter(|&device| device != self.me && self.is_online(device))
                .map(|device| self.catch_up_with(device)),
        )
        .await
        .is_empty()
    }

    /// Tries every device briefly, if this one has started or slept since it last did. Meanwhile
    /// the person may have taken the secretary over, lowered its level or turned it off.
    pub(super) async fn confer_after_absence(&self) -> Result<()> {
        let mut last = self.last_conferred.lock().await;
        if last.is_none_or(|(wall, awake)| wall.elapsed().unwrap_or_default() > awake.elapsed() + SLEEP_MIN) {
            let devices = self.store.read(|view| view.devices())?;
            join_all(devices.iter().map(|device| self.catch_up_with(device.id))).await;
            *last = Some((SystemTime::now(), Instant::now()));
        }
        Ok(())
    }

    pub(super) fn causal<T>(&self, body: T) -> Result<Causal<T>> {
        let log = self.store.control();
        Ok(Causal { after: (log, self.store.read(|view| view.log_length(log))?), body })
    }

    /// Waits briefly for sync to bring a log up to a length. Returns whether it did.
    pub(super) async fn come_level(&self, (log, length): (LogId, u64)) -> bool {
        let level = self.store.until(|view| Ok((view.log_length(log)? >= length).then_some(())));
        matches!(timeout(REACH_TIMEOUT, level).await, Ok(Ok(())))
    }
}
