//! Browsers on other devices. The node listens for HTTPS only while one is invited or let in.

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use data_encoding::{HEXLOWER, HEXUPPER};
use tokio::sync::{Mutex, watch};

use super::{Host, now};
use crate::home::{Browser, random_bytes, unblock};
use crate::locale::{Fault, Result};
use crate::model::Millis;
use crate::model::id::BrowserId;
use crate::model::reply::{BrowserView, WebInvitation};
use crate::model::text::headline;
use crate::net::{addresses_of, https_config};
use crate::phrase;

/// More are refused until some are revoked.
const BROWSERS_MAX: usize = 100;
/// For the last browser to learn that it was revoked, rather than find nothing there.
const FAREWELL: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Gateway {
    /// Held through each change.
    invite: Mutex<Option<WebInvite>>,
    browsers: watch::Sender<Vec<Browser>>,
    pub entrance: watch::Sender<Option<Arc<Entrance>>>,
    /// Why it isn't listening, although there are browsers.
    pub(super) problem: watch::Sender<Option<Fault>>,
}

struct WebInvite {
    digest: String,
    expires: Millis,
    name: Option<String>,
}

pub struct Entrance {
    pub listener: TcpListener,
    pub address: SocketAddr,
    pub tls: Arc<rustls::ServerConfig>,
    fingerprint: String,
}

fn new_secret() -> String {
    HEXLOWER.encode(&random_bytes::<20>())
}

fn digest(secret: &str) -> String {
    blake3::hash(secret.as_bytes()).to_string()
}

impl Gateway {
    pub fn browser_with(&self, cookie: &str) -> Option<BrowserId> {
        let digest = digest(cookie);
        self.browsers.borrow().iter().find(|browser| browser.digest == digest).map(|browser| browser.view.id)
    }

    pub async fn revoked(&self, id: BrowserId) {
        _ = self.browsers.subscribe().wait_for(|browsers| browsers.iter().all(|it| it.view.id != id)).await;
    }

    pub(super) fn list(&self) -> Vec<BrowserView> {
        self.browsers.borrow().iter().map(|browser| browser.view.clone()).collect()
    }
}

impl Host {
    /// A failure leaves the rest of the node running, and shows in its status.
    pub(super) async fn reopen_gateway(&self) {
        let reopen = async {
            self.gateway.browsers.send_replace(self.home.browsers()?);
            if self.gateway.list().is_empty() { Ok(()) } else { self.open_entrance().await.map(drop) }
        };
        let problem = reopen.await.err().inspect(|fault| tracing::warn!("{fault}"));
        self.gateway.problem.send_replace(problem);
    }

    /// Replaces any earlier invitation.
    pub(super) async fn invite_browser(&self, name: Option<String>) -> Result<WebInvitation> {
        let mut invite = self.gateway.invite.lock().await;
        if self.gateway.list().len() >= BROWSERS_MAX {
            return Err(phrase!("too-many-browsers", max = BROWSERS_MAX));
        }
        let (entrance, code, valid) = (self.open_entrance().await?, new_secret(), self.config.node.invite_valid);
        *invite = Some(WebInvite { digest: digest(&code), expires: now() + valid.as_millis() as Millis, name });
        self.close_entrance_if_unused_after(valid + Duration::from_secs(1));
        let named = self.config.https.name.iter().map(|name| format!("{name}:{}", entrance.address.port()));
        let places = named.chain(addresses_of(entrance.address).into_iter().map(|address| address.to_string()));
        let urls: Vec<_> = places.map(|place| format!("https://{place}/login?code={code}")).collect();
        Ok(WebInvitation {
            url: urls.first().ok_or_else(|| phrase!("no-network"))?.clone(),
            urls,
            valid_seconds: valid.as_secs(),
            fingerprint: self.config.https.certificate.is_none().then(|| entrance.fingerprint.clone()),
        })
    }

    /// Gives the secret for its cookie. A wrong guess at 160 bits costs the invitation nothing.
    pub async fn let_browser_in(&self, code: &str, user_agent: &str) -> Result<String> {
        let mut invite = self.gateway.invite.lock().await;
        let used =
            invite.take_if(|it| it.digest == digest(code) && now() < it.expires).ok_or_else(|| phrase!("bad-login"))?;
        let (secret, name) = (new_secret(), used.name.unwrap_or_else(|| headline(user_agent)));
        let view = BrowserView { id: BrowserId(uuid::Uuid::new_v4()), name, since: now() };
        tracing::info!(id = %view.id, "let a browser in");
        self.change_browsers(|browsers| browsers.push(Browser { view, digest: digest(&secret) })).await.map(|()| secret)
    }

    /// That one, or else all.
    pub(super) async fn revoke_browsers(&self, id: Option<BrowserId>) -> Result<()> {
        let mut invite = self.gateway.invite.lock().await;
        // It could have made that itself.
        *invite = None;
        self.close_entrance_if_unused_after(FAREWELL);
        self.change_browsers(|browsers| browsers.retain(|browser| id.is_some_and(|id| browser.view.id != id))).await
    }

    /// In memory first, so that a revocation holds even if its caller leaves.
    async fn change_browsers(&self, change: impl FnOnce(&mut Vec<Browser>)) -> Result<()> {
        self.gateway.browsers.send_modify(change);
        let (home, browsers) = (self.home.clone(), self.gateway.browsers.borrow().clone());
        unblock(move || home.keep_browsers(&browsers)).await
    }

    async fn open_entrance(&self) -> Result<Arc<Entrance>> {
        if let Some(entrance) = self.gateway.entrance.borrow().clone() {
            return Ok(entrance);
        }
        let (home, https) = (self.home.clone(), self.config.https.clone());
        let open = move || {
            let ips = addresses_of(https.listen).into_iter().map(|address| address.ip().to_string());
            let certificate = home.certificate(&https, https.name.iter().cloned().chain(ips).collect())?;
            let hash = ring::digest::digest(&ring::digest::SHA256, certificate.chain.first().map_or(&[], |it| it));
            let tls = https_config(certificate)?;
            let (address, listener) = home.bind_tcp("https", https.listen)?;
            Result::<_>::Ok(Arc::new(Entrance { listener, address, tls, fingerprint: HEXUPPER.encode(hash.as_ref()) }))
        };
        let entrance = unblock(open).await?;
        tracing::info!(address = %entrance.address, "listening for HTTPS");
        self.gateway.entrance.send_replace(Some(entrance.clone()));
        self.gateway.problem.send_replace(None);
        Ok(entrance)
    }

    fn close_entrance_if_unused_after(&self, wait: Duration) {
        let host = self.clone();
        tokio::spawn(async move {
            tokio::time::sleep(wait).await;
            let invite = host.gateway.invite.lock().await;
            if host.gateway.list().is_empty() && invite.as_ref().is_none_or(|invite| invite.expires <= now()) {
                host.gateway.entrance.send_replace(None);
            }
        });
    }

    /// The host name that the person's own certificate is for.
    pub fn https_name(&self) -> Option<&str> {
        self.config.https.name.as_deref()
    }
}
