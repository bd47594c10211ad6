//! Requests about how this device tells the person of items.

use toml_edit::Value;

use super::{Serve, Visit};
use crate::home::config::{Config, Webhook};
use crate::home::unblock;
use crate::locale::Result;
use crate::model::Word;
use crate::model::reply::NotificationsView;
use crate::model::request::{NotificationsSet, NotificationsShow};
use crate::phrase;

impl Serve for NotificationsShow {
    async fn serve(self, visit: &Visit) -> Result<NotificationsView> {
        let now = visit.host.notifications.borrow().clone();
        Ok(NotificationsView { desktop: now.desktop, webhook: now.webhook.map(|url| url.0), kinds: now.kinds })
    }
}

impl Serve for NotificationsSet {
    async fn serve(self, visit: &Visit) -> Result<NotificationsView> {
        let webhook = |url: String| match url.trim() {
            "" => Ok(None),
            url => {
                Webhook::try_from(url.to_owned()).map(|it| Some(it.0.into())).map_err(|_| phrase!("bad-url", url = url))
            }
        };
        let keys = [
            self.desktop.map(|on| ("desktop", Some(on.into()))),
            self.webhook.map(webhook).transpose()?.map(|url| ("webhook", url)),
            self.kinds.map(|kinds| ("kinds", Some(Value::from_iter(kinds.into_iter().map(Word::word))))),
        ];
        let (host, keys) = (visit.host.clone(), keys.into_iter().flatten().collect());
        // Under the lock, so that two edits can't both start from the same file.
        let edit = move || {
            let mut outcome = Ok(());
            host.notifications.send_modify(|now| {
                outcome = Config::edit(&host.home, "notifications", keys).map(|config| *now = config.notifications);
            });
            outcome
        };
        unblock(edit).await?;
        visit.host.start_notifying().await?;
        NotificationsShow {}.serve(visit).await
    }
}
