//! The key pair that is this device.

use ring::rand::SystemRandom;
use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};

use super::Home;
use crate::locale::Result;
use crate::model::id::DeviceId;
use crate::phrase;

const FILE: &str = "device.key";

pub struct Identity {
    pair: Ed25519KeyPair,
    pkcs8: Vec<u8>,
}

impl Identity {
    pub fn load(home: &Home) -> Result<Self> {
        let generate = || Ed25519KeyPair::generate_pkcs8(&SystemRandom::new()).expect("the system has randomness");
        let pkcs8 = home.read_or_create(FILE, || generate().as_ref().to_vec())?;
        let pair = Ed25519KeyPair::from_pkcs8(&pkcs8);
        let pair = pair.map_err(|_| phrase!("bad-key-file", path = home.path().join(FILE).display()))?;
        Ok(Self { pair, pkcs8 })
    }

    pub fn id(&self) -> DeviceId {
        DeviceId(self.pair.public_key().as_ref().try_into().expect("Ed25519 public keys have 32 bytes"))
    }

    pub fn pkcs8(&self) -> &[u8] {
        &self.pkcs8
    }

    pub fn sign(&self, message: &[u8]) -> Vec<u8> {
        self.pair.sign(message).as_ref().to_vec()
    }

    pub fn verify(signer: DeviceId, message: &[u8], signature: &[u8]) -> bool {
        UnparsedPublicKey::new(&ED25519, signer).verify(message, signature).is_ok()
    }
}

pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    ring::rand::SecureRandom::fill(&SystemRandom::new(), &mut bytes).expect("the system has randomness");
    bytes
}
