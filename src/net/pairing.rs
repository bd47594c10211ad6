//! Pairing: SPAKE2 on the short code, bound to the TLS connection, with proof both ways.
//!
//! ```text
//! joiner  → its SPAKE2 message
//! inviter → its SPAKE2 message and its proof, or a refusal
//! joiner  → its proof and its description
//! inviter → the account's devices, once it has stored the new one
//! ```

use std::net::SocketAddr;

use quinn::Connection;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use spake2::{Ed25519Group, Identity, Password, Spake2};

use super::channel::{STRANGER_FRAME_BYTES, lost};
use super::{Channel, Network, PAIR_PROTOCOL, remote_device};
use crate::locale::Result;
use crate::model::device::Device;
use crate::model::id::DeviceId;
use crate::model::invite::Code;
use crate::phrase;

type Proof = [u8; 32];

#[derive(Serialize, Deserialize)]
struct Challenge {
    message: ByteBuf,
    proof: Proof,
}

#[derive(Serialize, Deserialize)]
struct Application {
    proof: Proof,
    device: Device,
}

pub struct Welcome {
    pub inviter: DeviceId,
    pub address: SocketAddr,
    /// With the joiner, as it was admitted.
    pub devices: Vec<Device>,
}

/// A connection that is there to pair.
pub struct Knock {
    pub(super) connection: Connection,
    pub(super) inviter: DeviceId,
    pub(super) joiner: DeviceId,
}

impl Network {
    pub async fn join(&self, code: Code, addresses: &[SocketAddr], device: Device) -> Result<Welcome> {
        let connection = self.connect(PAIR_PROTOCOL, None, addresses).await.map_err(|_| {
            phrase!(
                "inviter-unreachable",
                address = addresses.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
            )
        })?;
        let knock = Knock { inviter: remote_device(&connection)?, joiner: self.me, connection };
        if knock.inviter == self.me {
            return Err(phrase!("join-self"));
        }
        if !code.is_from(knock.inviter) {
            return Err(phrase!("code-wrong"));
        }
        let mut channel = Channel::open(&knock.connection, STRANGER_FRAME_BYTES).await?;
        let (password, joiner, inviter) = knock.inputs(code);
        let (exchange, message) = Spake2::start_a(&password, &joiner, &inviter);
        channel.send(&ByteBuf::from(message)).await?;
        let challenge = channel.receive::<Result<Challenge>>().await??;
        let proofs = knock.proofs(exchange, &challenge.message)?;
        if proofs.inviter != challenge.proof {
            return Err(phrase!("code-wrong"));
        }
        channel.send(&Application { proof: proofs.joiner.into(), device }).await?;
        let devices = channel.receive::<Result<_>>().await??;
        Ok(Welcome { inviter: knock.inviter, address: knock.connection.remote_address(), devices })
    }
}

/// Hashes compare in constant time.
struct Proofs {
    inviter: blake3::Hash,
    joiner: blake3::Hash,
}

impl Knock {
    /// `attempt` spends a guess and gives the code. `admit` stores the device that proved it.
    pub async fn answer(
        self,
        attempt: impl AsyncFnOnce() -> Result<Code>,
        admit: impl AsyncFnOnce(Code, Device) -> Result<Vec<Device>>,
    ) -> Result<()> {
        let mut channel = Channel::accept(&self.connection, STRANGER_FRAME_BYTES).await?;
        let theirs: ByteBuf = channel.receive().await?;
        let outcome = async {
            let code = attempt().await?;
            let (password, joiner, inviter) = self.inputs(code);
            let (exchange, message) = Spake2::start_b(&password, &joiner, &inviter);
            let proofs = self.proofs(exchange, &theirs)?;
            channel.send(&Result::<_>::Ok(Challenge { message: message.into(), proof: proofs.inviter.into() })).await?;
            match channel.receive::<Application>().await {
                Ok(Application { proof, device }) if proofs.joiner == proof && device.id == self.joiner => {
                    admit(code, device).await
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
