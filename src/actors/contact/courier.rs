//! Delivering a chat's messages, in their order, to whichever of the contact's devices answers.

use std::convert::Infallible;
use std::time::Duration;

use futures_util::StreamExt;
use tokio::time::timeout;

use crate::actors::{Host, now};
use crate::locale::Result;
use crate::model::id::ContactId;
use crate::model::people::chat::Message;
use crate::model::people::sharing::Refusal;
use crate::model::record::Record;
use crate::net::wire::Approach;

/// How long a message is left to the device that it was written on. A second copy does no harm.
const HEAD_START: Duration = Duration::from_secs(1);
const RECEIPT_TIMEOUT: Duration = Duration::from_secs(3);
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

pub async fn run(host: Host, contact: ContactId) -> Result<Infallible> {
    let (mut changes, mut links) = (host.store.people_changes(), host.contact_links.subscribe());
    let mut pause = FIRST_PAUSE;
    loop {
        let next = host.store.read(|view| view.next_undelivered(contact))?;
        let Some(message) = next.filter(|_| !host.links_to(contact).is_empty()) else {
            tokio::select! {
                _ = changes.next() => continue,
                _ = links.changed() => continue,
            }
        };
        if message.writer.is_some_and(|writer| writer != host.me && host.is_online(writer)) {
            let receipt = host.store.until(|view| Ok(view.message(message.id)?.delivered.then_some(())));
            if timeout(HEAD_START, receipt).await.is_ok() {
                continue;
            }
        }
        if offer(&host, &message).await {
            host.store.write([Record::receipt(message.id)]).await?;
            pause = FIRST_PAUSE;
        } else {
            _ = timeout(pause, links.changed()).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }
}

async fn offer(host: &Host, message: &Message) -> bool {
    for peer in host.links_to(message.contact) {
        let exchange = async { peer.open(&Approach::Chat(message.post(now()))).await?.receive().await };
        match timeout(RECEIPT_TIMEOUT, exchange).await {
            Ok(Ok(Result::<(), Refusal>::Ok(()))) => return true,
            Ok(_) => {}
            // Rather than have each later message wait for it too. Its link dials again.
            Err(_silent) => peer.close(),
        }
    }
    false
}
