//! A session's attachments, each as `attachments/SESSION/ID/NAME`. All of this blocks.

use std::path::{Path, PathBuf};

use super::{Home, file_fault, replace_file};
use crate::locale::Result;
use crate::model::attachment::Attachment;
use crate::model::id::{AttachmentId, SessionId};
use crate::phrase;

pub struct Attachments(PathBuf);

impl Home {
    pub fn attachments(&self, session: SessionId) -> Attachments {
        Attachments(self.0.join("attachments").join(session.to_string()))
    }

    pub fn sessions_with_attachments(&self) -> Vec<SessionId> {
        ids_in(&self.0.join("attachments")).map(SessionId).collect()
    }
}

impl Attachments {
    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn path(&self, attachment: &Attachment) -> PathBuf {
        self.0.join(attachment.id.to_string()).join(&attachment.name)
    }

    pub fn put(&self, name: String, content: &[u8]) -> Result<Attachment> {
        let attachment = Attachment::new(name, content)?;
        // By a rename, so that the folder with its id holds the whole file and nothing else.
        let (path, spool) = (self.path(&attachment), self.0.join(uuid::Uuid::new_v4().simple().to_string()));
        replace_file(&spool, content)?;
        let place = || std::fs::create_dir_all(path.with_file_name("")).and_then(|()| std::fs::rename(&spool, &path));
        place().map_err(file_fault(&path)).map(|()| attachment)
    }

    pub fn find(&self, id: AttachmentId) -> Result<Attachment> {
        let find = || {
            let file = self.0.join(id.to_string()).read_dir().ok()?.next()?.ok()?;
            Some(Attachment { id, name: file.file_name().into_string().ok()?, bytes: file.metadata().ok()?.len() })
        };
        find().ok_or_else(|| phrase!("no-such-attachment", id = id))
    }

    pub fn read(&self, attachment: &Attachment) -> Result<Vec<u8>> {
        let path = self.path(attachment);
        std::fs::read(&path).map_err(file_fault(&path))
    }

    pub fn copy_to(&self, other: &Self) -> Result<()> {
        ids_in(&self.0)
            .filter_map(|id| self.find(AttachmentId(id)).ok())
            .try_for_each(|it| other.put(it.name.clone(), &self.read(&it)?).map(drop))
    }

    pub fn remove(&self) -> Result<()> {
        match std::fs::remove_dir_all(&self.0) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(file_fault(&self.0)(error)),
            _ => Ok(()),
        }
    }
}

fn ids_in(folder: &Path) -> impl Iterator<Item = uuid::Uuid> + use<> {
    folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}
