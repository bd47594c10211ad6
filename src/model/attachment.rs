//! A file that goes with a message. It stays on the session's device; the log holds only this.

use serde::{Deserialize, Serialize};

use super::id::AttachmentId;
use crate::locale::Result;
use crate::phrase;

pub const ATTACHMENT_BYTES_MAX: usize = 20 << 20;
const ATTACHMENTS_PER_MESSAGE_MAX: usize = 20;
/// What file systems allow.
const NAME_BYTES_MAX: usize = 255;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Attachment {
    pub id: AttachmentId,
    pub name: String,
    pub bytes: u64,
}

impl Attachment {
    /// The name becomes that of a file, so it can't be a path.
    pub fn new(name: String, content: &[u8]) -> Result<Self> {
        let is_odd = |letter: char| letter == '/' || letter.is_control();
        if matches!(&*name, "" | "." | "..") || name.len() > NAME_BYTES_MAX || name.contains(is_odd) {
            return Err(phrase!("bad-file-name", name = super::text::headline(&name)));
        }
        check_size(&name, content.len())?;
        Ok(Self { id: AttachmentId::derive(&[name.as_bytes(), content]), name, bytes: content.len() as u64 })
    }
}

pub fn check_size(name: &str, bytes: usize) -> Result<()> {
    match bytes {
        ..=ATTACHMENT_BYTES_MAX => Ok(()),
        _ => Err(phrase!("attachment-too-large", name = name, max = ATTACHMENT_BYTES_MAX >> 20)),
    }
}

pub fn check_count(count: usize) -> Result<()> {
    match count {
        ..=ATTACHMENTS_PER_MESSAGE_MAX => Ok(()),
        _ => Err(phrase!("too-many-attachments", max = ATTACHMENTS_PER_MESSAGE_MAX)),
    }
}
