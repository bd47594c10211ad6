//! Tells the person of each item once, on this device's desktop and through a webhook.

use std::collections::HashSet;
use std::net::IpAddr;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use actix::{Actor, ActorFutureExt, AtomicResponse, Context, Handler, WrapFuture};
use futures_util::StreamExt;
use serde_json::json;
use ureq::Proxy;
use ureq::http::Uri;

use super::door::Reader;
use super::mail::{Posting, after, answers, post_all, post_until_dropped};
use super::supervisor::{Registry, Supervised};
use super::{Host, now};
use crate::home::unblock;
use crate::locale::{Language, Phrase, Result};
use crate::model::Millis;
use crate::model::id::ItemId;
use crate::model::item::Filed;
use crate::model::reply::ItemView;
use crate::net::crypto_provider;
use crate::phrase;
use crate::platform::{NOTIFIER, shows_notices};

/// What is dealt with at once needs no notice, and the inbox is read no more often.
const PAUSE: Duration = Duration::from_millis(500);
const SEND_TIMEOUT: Duration = Duration::from_secs(5);
/// An older item has only now reached this device, and is no news.
const FRESH_MILLIS: Millis = 600_000;
/// A screen that shows a session may be in a terminal that was forgotten, and an agent waits meanwhile.
const ON_SCREEN_PATIENCE: Duration = Duration::from_secs(60);

pub struct NotifierActor {
    host: Host,
    /// Of the open items.
    told: HashSet<ItemId>,
    alarm: Option<Posting>,
}

struct Look;

answers! {
    Look => (),
}

impl Supervised for NotifierActor {
    type Key = ();
    const NAME: &str = "notifications";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.notifier
    }

    async fn build(host: Host, (): ()) -> Result<Self> {
        Ok(Self { told: host.waiting()?.iter().map(|filed| filed.item.id).collect(), host, alarm: None })
    }
}

impl Actor for NotifierActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        post_all(
            context,
            self.host.store.view_changes().then(async |()| tokio::time::sleep(PAUSE).await).map(|()| Look),
        );
    }
}

impl Handler<Look> for NotifierActor {
    type Result = AtomicResponse<Self, ()>;

    fn handle(&mut self, _: Look, context: &mut Context<Self>) -> Self::Result {
        let (host, mut news) = (self.host.clone(), self.host.waiting().unwrap_or_default());
        self.told.retain(|&id| {
            host.store.read(|view| view.item(id)).is_ok_and(|it| it.is_some_and(|it| it.closed.is_none()))
        });
        news.retain(|Filed { item, custody, .. }| {
            let is_on_screen =
                !item.is_a_guests() && item.session.is_some_and(|session| host.feed.is_followed(session));
            let (age, blocks) = (now().saturating_sub(item.raised), item.kind().takes_answer());
            if is_on_screen && blocks && Duration::from_millis(age) < ON_SCREEN_PATIENCE {
                self.alarm = Some(post_until_dropped(context, after(ON_SCREEN_PATIENCE / 4, Look)));
                return false;
            }
            self.told.insert(item.id)
                && host.notifications.borrow().kinds.contains(&item.kind())
                && (custody.handed_in > 0 || age < FRESH_MILLIS)
                && (blocks || !is_on_screen)
        });
        let work = async move {
            for filed in news {
                _ = host.notify(&filed).await.inspect_err(|fault| tracing::warn!("{fault}"));
            }
        };
        AtomicResponse::new(Box::pin(work.into_actor(self).map(|(), _, _| ())))
    }
}

impl Host {
    /// Unless there is nowhere to send a notice.
    pub(super) async fn start_notifying(&self) -> Result<()> {
        let has_webhook = self.notifications.borrow().webhook.is_some();
        if has_webhook || self.has_desktop() { self.address::<NotifierActor>(()).await.map(drop) } else { Ok(()) }
    }

    fn has_desktop(&self) -> bool {
        self.notifications.borrow().desktop && shows_notices()
    }

    fn waiting(&self) -> Result<Vec<Filed>> {
        Ok(self
            .store
            .read(|view| view.inbox(usize::MAX))?
            .into_iter()
            .filter(|it| !it.custody.with_secretary())
            .collect())
    }

    /// It says who waits for what kind of thing, and nothing that was written or asked.
    async fn notify(&self, filed: &Filed) -> Result<()> {
        let language = Language::of_system();
        let ItemView { id, kind, session, agent, contact, .. } =
            self.store.read(|view| Reader::new(self, view, language).item(filed))?;
        let from = contact.or(Some(agent)).filter(|name| !name.is_empty()).unwrap_or("banz".into());
        let text = language.format(&phrase!("notice", from = from), Some(&kind.to_string())).unwrap_or_default();
        let shown = if self.has_desktop() { show(&text).await } else { Ok(()) };
        let Some(url) = self.notifications.borrow().webhook.clone() else { return shown };
        let body = json!({"text": text, "kind": kind, "item": id, "session": session}).to_string();
        unblock(move || post(&url.0, &body)).await.and(shown)
    }
}

async fn show(text: &str) -> Result<()> {
    let (program, arguments) = (NOTIFIER[0], &NOTIFIER[1..]);
    let mut command = tokio::process::Command::new(program);
    let status =
        command.args(arguments).arg(text).stdin(Stdio::null()).stdout(Stdio::null()).kill_on_drop(true).status();
    let failed =
        |detail: &dyn ToString| -> Phrase { phrase!("notice-failed", way = program, detail = detail.to_string()) };
    match tokio::time::timeout(SEND_TIMEOUT, status).await.map_err(|it| failed(&it))?.map_err(|it| failed(&it))? {
        status if status.success() => Ok(()),
        status => Err(failed(&status)),
    }
}

/// It blocks.
fn post(url: &str, body: &str) -> Result<()> {
    _ = Arc::unwrap_or_clone(crypto_provider()).install_default();
    let is_this_computer = |host: &str| {
        host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
    };
    let is_local = url.parse::<Uri>().is_ok_and(|url| url.host().is_some_and(is_this_computer));
    let config = ureq::Agent::config_builder().proxy(Proxy::try_from_env().filter(|_| !is_local));
    let agent = config.timeout_global(Some(SEND_TIMEOUT)).max_redirects(0).build().new_agent();
    let sent = agent.post(url).content_type("application/json").send(body);
    sent.map(drop).map_err(|error| phrase!("notice-failed", way = "webhook", detail = error))
}
