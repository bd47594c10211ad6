//! Identifiers. Each is evenly spread, so that a short prefix is enough to name a thing.

use std::fmt::{self, Debug, Display};
use std::str::FromStr;

use data_encoding::HEXLOWER;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use uuid::Uuid;

macro_rules! ids {
    ($($(#[$meta:meta])* $name:ident),+ $(,)?) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        pub struct $name(pub Uuid);

        impl $name {
            /// The same causes give the same id on every device, which makes a retry harmless.
            pub fn derive(causes: &[&[u8]]) -> Self {
                Self(derive(stringify!($name), causes))
            }
        }

        impl AsRef<[u8]> for $name {
            fn as_ref(&self) -> &[u8] {
                self.0.as_bytes()
            }
        }

        impl Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                Display::fmt(&self.0, out)
            }
        }
    )+};
}

ids! {
    AccountId,
    AgentId,
    AttachmentId,
    BrowserId,
    ContactId,
    ItemId,
    LogId,
    MemoryId,
    MessageId,
    OrgId,
    /// A contact or an organisation.
    PartyId,
    /// Chosen by the sender of a request.
    RequestId,
    RunId,
    SessionId,
    /// Something whose text can be deleted.
    SubjectId,
}

fn derive(kind: &str, causes: &[&[u8]]) -> Uuid {
    let mut hasher = blake3::Hasher::new();
    for part in [&kind.as_bytes()].into_iter().chain(causes) {
        hasher.update(&(part.len() as u64).to_be_bytes()).update(part);
    }
    let mut bytes = [0; 16];
    hasher.finalize_xof().fill(&mut bytes);
    uuid::Builder::from_random_bytes(bytes).into_uuid()
}

impl From<SessionId> for LogId {
    fn from(session: SessionId) -> Self {
        Self(session.0)
    }
}

impl From<ContactId> for PartyId {
    fn from(contact: ContactId) -> Self {
        Self(contact.0)
    }
}

impl From<OrgId> for PartyId {
    fn from(org: OrgId) -> Self {
        Self(org.0)
    }
}

/// A device is its Ed25519 public key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct DeviceId(pub [u8; 32]);

impl AsRef<[u8]> for DeviceId {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Display for DeviceId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        Display::fmt(&HEXLOWER.encode_display(&self.0), out)
    }
}

impl Debug for DeviceId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&short(self))
    }
}

impl FromStr for DeviceId {
    type Err = &'static str;

    fn from_str(hex: &str) -> Result<Self, Self::Err> {
        let bytes = HEXLOWER.decode(hex.as_bytes()).ok().and_then(|bytes| bytes.try_into().ok());
        bytes.map(Self).ok_or("a device id is 64 hexadecimal digits")
    }
}

impl Serialize for DeviceId {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() { out.collect_str(self) } else { out.serialize_bytes(&self.0) }
    }
}

impl<'de> Deserialize<'de> for DeviceId {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if input.is_human_readable() {
            String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
        } else {
            serde_bytes::deserialize(input).map(Self)
        }
    }
}

/// The part of an id that is shown to people.
pub fn short(id: impl Display) -> String {
    id.to_string().chars().take(8).collect()
}
