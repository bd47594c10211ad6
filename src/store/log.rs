//! Append-only logs: how they are chained, signed and cut into pages.
//!
//! Invariant: at each position a log has one writer, who signs the running hash. So any member
//! can pass a log on, and none can alter it.

use blake3::Hash;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::entry;
use crate::home::Identity;
use crate::model::id::{DeviceId, LogId};

/// A page ends with the entry that takes it past this size. Every device cuts at the same places
/// and keeps the seal there, so whoever passes a log on has a signature for each page.
const PAGE_BYTES: u64 = 256 << 10;

/// In the order in which logs are synced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum LogKind {
    Control,
    Session,
}

/// A writer's word on the first `len` entries of a log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seal {
    pub len: u64,
    #[serde(with = "serde_bytes")]
    hash: [u8; 32],
    pub signer: DeviceId,
    /// Who writes from here on. It differs from `signer` where a session moves.
    pub writer: DeviceId,
    signature: ByteBuf,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub log: LogId,
    pub kind: LogKind,
    pub seal: Seal,
    page_bytes: u64,
}

/// The entries that end at `seal`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub log: LogId,
    pub kind: LogKind,
    pub entries: Vec<ByteBuf>,
    pub seal: Seal,
}

/// A page that doesn't continue the log as this device has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    Gap,
    WrongWriter,
    Forked,
    BadSignature,
}

/// Where two versions of a log first differ.
pub struct Divergence {
    /// The log as it was before the page in which they do.
    pub(super) base: Head,
    pub at: u64,
    /// The lesser entry wins. An event begins with its time, so in a session that is the older branch.
    pub rival_wins: bool,
}

impl Seal {
    /// Enough of the hash to notice that two logs of one length differ.
    pub fn mark(&self) -> u64 {
        entry::abridged(self.hash.into())
    }
}

impl Head {
    /// As it was where a page ended.
    pub fn back_at(&self, seal: Seal) -> Self {
        Self { seal, page_bytes: 0, ..*self }
    }

    pub fn empty(log: LogId, kind: LogKind, writer: DeviceId) -> Self {
        let seal = Seal { len: 0, hash: [0; 32], signer: writer, writer, signature: ByteBuf::new() };
        Self { log, kind, seal, page_bytes: 0 }
    }

    /// The seal's signature is out of date until [`Self::sign`].
    pub fn push(&mut self, entry: &[u8]) {
        self.push_digest(entry, entry::digest(entry));
    }

    fn push_digest(&mut self, entry: &[u8], digest: Hash) {
        // Chaining digests rather than entries lets a device prove a log without an entry's text.
        let link = [self.seal.hash, *digest.as_bytes()];
        self.seal.hash = *blake3::hash(link.as_flattened()).as_bytes();
        self.seal.len += 1;
        self.page_bytes = self.page_bytes.saturating_add(entry::size(entry)).saturating_add(1);
    }

    pub fn sign(&mut self, identity: &Identity) {
        self.seal.signer = identity.id();
        self.seal.signature = identity.sign(&self.statement(&self.seal)).into();
    }

    pub fn page_is_full(&self) -> bool {
        self.page_bytes >= PAGE_BYTES
    }

    /// Whether the signed seal ends a page, and so has to be kept.
    pub fn end_page(&mut self) -> bool {
        let ends = self.page_is_full() || self.seal.signer != self.seal.writer;
        if ends {
            self.page_bytes = 0;
        }
        ends
    }

    /// The head after `page`, and those of its entries that are new.
    pub fn extended<'p>(&self, page: &'p Page, digests: &[Hash]) -> Result<(Self, &'p [ByteBuf]), Misfit> {
        if page.seal.len <= self.seal.len {
            let forked = page.seal.len == self.seal.len && page.seal.hash != self.seal.hash;
            return if forked { Err(Misfit::Forked) } else { Ok((self.clone(), &[])) };
        }
        let known = (page.entries.len() as u64).checked_sub(page.seal.len - self.seal.len).ok_or(Misfit::Gap)?;
        let new = &page.entries[known as usize..];
        let mut head = self.clone();
        new.iter().zip(&digests[known as usize..]).for_each(|(entry, &digest)| head.push_digest(entry, digest));
        if page.seal.signer != self.seal.writer {
            Err(Misfit::WrongWriter)
        } else if !Identity::verify(page.seal.signer, &self.statement(&page.seal), &page.seal.signature) {
            Err(Misfit::BadSignature)
        } else if page.seal.hash != head.seal.hash {
            Err(Misfit::Forked)
        } else {
            Ok((Self { seal: page.seal.clone(), ..head }, new))
        }
    }

    fn statement(&self, seal: &Seal) -> Vec<u8> {
        let (kind, len) = ([self.kind as u8], seal.len.to_be_bytes());
        [b"banz log seal", self.log.as_ref(), &kind, &len, &seal.hash, seal.writer.as_ref()].concat()
    }
}

impl Page {
    pub fn digests(&self) -> Vec<Hash> {
        self.entries.iter().map(|entry| entry::digest(entry)).collect()
    }

    pub fn start(&self) -> u64 {
        self.seal.len.saturating_sub(self.entries.len() as u64)
    }

    /// Where a log that is new to this device starts from.
    pub fn origin(&self) -> Head {
        Head::empty(self.log, self.kind, self.seal.signer)
    }
}
