//! Pairing: SPAKE2 on the short code, bound to the TLS connection, with proof both ways.
//!
//! ```text
//! joiner  → its SPAKE2 message
//! inviter → its SPAKE2 message and its proof, or a refusal
//! joiner  → its proof, and what it has to say of itself
//! inviter → its own answer to that, once it has stored the newcomer
//! ```

use std::net::SocketAddr;

use quinn::Connection;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use spake2::{Ed25519Group, Identity, Password, Spake2};

use super::channel::{STRANGER_FRAME_BYTES, lost};
use super::{Channel, JOIN_PROTOCOL, MEET_PROTOCOL, Network, canonical, remote_device};
use crate::locale::Result;
use crate::model::id::{ContactId, DeviceId};
use crate::model::invite::{Code, Occasion};
use crate::model::text::listed;
use crate::phrase;

type Proof = [u8; 32];

#[derive(Serialize, Deserialize)]
pub(super) struct Challenge {
    pub message: ByteBuf,
    pub proof: Proof,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Application<T> {
    pub proof: Proof,
    pub said: T,
}

/// The other side, once it has proved the code.
pub struct Paired<T> {
    pub device: DeviceId,
    pub address: SocketAddr,
    /// The same on both sides, and chosen by neither.
    pub bond: ContactId,
    pub said: T,
}

/// A connection that is there to pair.
pub struct Knock {
    pub(super) connection: Connection,
    pub occasion: Occasion,
    pub(super) inviter: DeviceId,
    pub(super) joiner: DeviceId,
}

impl Network {
    /// `vet` can turn the inviter down before any of the code is spent.
    pub async fn pair<T: DeserializeOwned>(
        &self,
        (occasion, code): (Occasion, Code),
        addresses: &[SocketAddr],
        vet: impl FnOnce(DeviceId) -> Result<()>,
        said: impl Serialize,
    ) -> Result<Paired<T>> {
        let protocol = if occasion == Occasion::Join { JOIN_PROTOCOL } else { MEET_PROTOCOL };
        let connection = self.connect(protocol, None, addresses).await;
        let connection = connection.map_err(|_| phrase!("inviter-unreachable", address = listed(addresses)))?;
        let knock = Knock { inviter: remote_device(&connection)?, joiner: self.me, occasion, connection };
        if knock.inviter == self.me {
            return Err(phrase!("join-self"));
        }
        if !code.is_from(knock.inviter) {
            return Err(phrase!("code-wrong"));
        }
        vet(knock.inviter)?;
        let mut channel = Channel::open(&knock.connection, STRANGER_FRAME_BYTES).await?;
        let (password, joiner, inviter) = knock.inputs(code);
        let (exchange, message) = Spake2::start_a(&password, &joiner, &inviter);
        channel.send(&ByteBuf::from(message)).await?;
        let challenge = channel.receive::<Result<Challenge>>().await??;
        let proofs = knock.proofs(exchange, &challenge.message)?;
        if proofs.inviter != challenge.proof {
            return Err(phrase!("code-wrong"));
        }
        channel.send(&Application { proof: proofs.joiner.into(), said }).await?;
        Ok(knock.paired(knock.inviter, &proofs, channel.receive::<Result<T>>().await??))
    }
}

/// Hashes compare in constant time.
struct Proofs {
    inviter: blake3::Hash,
    joiner: blake3::Hash,
}

impl Knock {
    /// `attempt` spends a guess and gives the code. `admit` stores whoever proved it.
    pub async fn answer<T: DeserializeOwned, W: Serialize>(
        self,
        attempt: impl AsyncFnOnce() -> Result<Code>,
        admit: impl AsyncFnOnce(Code, Paired<T>) -> Result<W>,
    ) -> Result<()> {
        let mut channel = Channel::accept(&self.connection, STRANGER_FRAME_BYTES).await?;
        let theirs: ByteBuf = channel.receive().await?;
        let outcome = async {
            let code = attempt().await?;
            let (password, joiner, inviter) = self.inputs(code);
            let (exchange, message) = Spake2::start_b(&password, &joiner, &inviter);
            let proofs = self.proofs(exchange, &theirs)?;
            channel.send(&Result::<_>::Ok(Challenge { message: message.into(), proof: proofs.inviter.into() })).await?;
            match channel.receive().await {
                Ok(Application { proof, said }) if proofs.joiner == proof => {
                    admit(code, self.paired(self.joiner, &proofs, said)).await
                }
                _ => Err(phrase!("code-wrong")),
            }
        };
        let outcome = outcome.await;
        // Closing first could discard the last frame, so that is left to the joiner.
        if channel.send(&outcome).await.is_ok() {
            self.connection.closed().await;
        }
        outcome.map(drop)
    }

    fn paired<T>(&self, device: DeviceId, proofs: &Proofs, said: T) -> Paired<T> {
        let bond = ContactId::derive(&[proofs.joiner.as_bytes()]);
        Paired { device, address: canonical(self.connection.remote_address()), bond, said }
    }

    fn inputs(&self, code: Code) -> (Password, Identity, Identity) {
        (Password::new(code.as_bytes()), Identity::new(self.joiner.as_ref()), Identity::new(self.inviter.as_ref()))
    }

    /// SPAKE2 finishes with a wrong code too; only these tell. They cover this connection's own
    /// secret, so a relay in the middle can't pass them on.
    fn proofs(&self, exchange: Spake2<Ed25519Group>, theirs: &[u8]) -> Result<Proofs> {
        let key = blake3::derive_key("banz pairing proof", &exchange.finish(theirs).map_err(lost)?);
        let mut binding = [0; 32];
        self.connection.export_keying_material(&mut binding, b"banz pairing", &[]).map_err(|_| lost("no exporter"))?;
        let proof = |role: &[u8]| {
            blake3::keyed_hash(&key, &[role, self.joiner.as_ref(), self.inviter.as_ref(), &binding].concat())
        };
        Ok(Proofs { inviter: proof(b"inviter"), joiner: proof(b"joiner") })
    }
}
