//! Files on their way to a session.

use std::io::Read;
use std::path::Path;

use super::Result;
use super::client::Client;
use crate::model::attachment::{ATTACHMENT_BYTES_MAX, Attachment, check_size};
use crate::model::request::AttachmentPut;
use crate::phrase;

pub struct File {
    name: String,
    content: Vec<u8>,
}

impl File {
    pub fn read(path: &Path) -> Result<Self> {
        let mut content = Vec::new();
        let file = std::fs::File::open(path);
        file.and_then(|file| file.take(ATTACHMENT_BYTES_MAX as u64 + 1).read_to_end(&mut content))
            .map_err(|error| phrase!("cannot-attach", path = path.display(), detail = error))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        check_size(&name, content.len())?;
        Ok(Self { name, content })
    }

    pub fn upload(self, client: &mut Client, session: &str) -> Result<Attachment> {
        let base64 = data_encoding::BASE64.encode(&self.content).into();
        client.call(&AttachmentPut { session: session.into(), name: self.name, base64 })
    }
}
