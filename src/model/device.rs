//! The members of an account.

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::id::{AccountId, DeviceId};

words! {
    #[derive(Default)]
    Role {
        #[default]
        Computer = "computer",
        /// Always on. It holds all history and relays, and runs neither agents nor the secretary.
        Server = "server",
    }
}

/// What a device says about itself. The highest revision wins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Device {
    pub id: DeviceId,
    pub revision: u64,
    pub account: AccountId,
    pub name: String,
    pub role: Role,
    pub addresses: Vec<SocketAddr>,
}

impl Device {
    /// A device that has met no other is an account of its own.
    pub fn founder(id: DeviceId, name: String) -> Self {
        Self {
            id,
            revision: 0,
            account: AccountId::derive(&[id.as_ref()]),
            name,
            role: Role::default(),
            addresses: Vec::new(),
        }
    }
}
