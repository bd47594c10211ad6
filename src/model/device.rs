//! The members of an account.

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::id::{AccountId, DeviceId};

/// What a device says about itself. The highest revision wins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Device {
    pub id: DeviceId,
    pub revision: u64,
    pub account: AccountId,
    pub name: String,
    pub addresses: Vec<SocketAddr>,
}

impl Device {
    /// A device that has met no other is an account of its own.
    pub fn founder(id: DeviceId, name: String) -> Self {
        Self { id, revision: 0, account: AccountId::derive(&[id.as_ref()]), name, addresses: Vec::new() }
    }
}
