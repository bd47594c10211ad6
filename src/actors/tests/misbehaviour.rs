//! Peers that send what no banz of this version does.

use futures_util::future::join_all;
use serde_json::json;

use super::{Node, run};
use crate::locale::Result;
use crate::model::invite::{Code, Occasion};
use crate::net::Peer;
use crate::net::wire::{Causal, Errand, Purpose};
use crate::phrase;

impl Node {
    async fn line_to(&self, other: &Self) -> Peer {
        loop {
            if self.host.catch_up_with(other.host.me).await
                && let Some(peer) = self.host.presence.borrow().direct(other.host.me)
            {
                return peer;
            }
        }
    }
}

#[test]
fn a_frame_that_is_newer_malformed_cut_or_too_large_costs_only_its_stream() {
    run(async {
        let (desk, laptop) = (Node::boot().await, Node::boot().await);
        laptop.join(&desk).await;
        let novel = json!({"Errand": {"after": [uuid::Uuid::nil(), 0], "body": {"Call": {"request": {"Novel": {}}}}}});
        let nested = (0..100).fold(json!([]), |inner, _| json!([inner]));
        let trial = async |peer: &Peer| {
            for purpose in [&json!("Novel"), &novel, &nested] {
                let reply: Causal<Result<String>> = peer.open(purpose).await?.receive().await?;
                assert_eq!(reply.body, Err(phrase!("peer-too-old", device = desk.host.device_name(desk.host.me))));
            }
            for bytes in [&[0xff; 8][..], &[0, 0, 1, 0, 7], &[0, 0]] {
                assert_eq!(peer.send_raw(bytes).await?, b"");
            }
            peer.open(&Purpose::Errand(laptop.host.causal(Errand::CatchUp)?))
                .await?
                .receive::<Causal<Result<String>>>()
                .await?
                .body
        };
        // Of two connections that were dialled at once, one gives way.
        while trial(&laptop.line_to(&desk).await).await.is_err() {}
    });
}

#[test]
fn a_flood_of_connections_and_wrong_codes_keeps_no_member_out() {
    run(async {
        let [desk, laptop, stranger] = [Node::boot().await, Node::boot().await, Node::boot().await];
        laptop.join(&desk).await;
        desk.call("node_invite", json!({})).await;
        let (wrong, address) = ((Occasion::Join, Code::new(desk.host.me, [0; 9])), [desk.host.network.address]);
        let guesses = (0..300).map(|_| stranger.host.network.pair::<()>(wrong, &address, |_| Ok(()), ()));
        let (faults, _) = tokio::join!(join_all(guesses), laptop.line_to(&desk));
        let keys: Vec<_> = faults.iter().map(|it| it.as_ref().err().unwrap().key()).collect();
        assert!(keys.iter().filter(|&&key| key == "code-wrong").count() <= 5, "{keys:?}");
        assert!(keys.contains(&"inviter-unreachable"), "{keys:?}");

        laptop.host.presence.borrow().hang_up();
        laptop.line_to(&desk).await;
        assert_eq!(desk.call("node_list", json!({})).await.as_array().unwrap().len(), 2);
    });
}
