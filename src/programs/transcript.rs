//! A program's own files for one conversation, which is what a model's memory of it rests on.

use std::fs::File;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::home::{file_fault, replace_file};
use crate::locale::Result;
use crate::phrase;

/// Whatever in `folder` has a name that starts with the conversation's id. All methods block.
pub struct Transcript {
    pub folder: PathBuf,
    pub conversation: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TranscriptFile {
    /// Relative to the transcript's folder.
    pub name: PathBuf,
    pub len: u64,
    #[serde(with = "serde_bytes")]
    hash: [u8; 32],
}

impl TranscriptFile {
    fn describe(name: PathBuf, path: &Path) -> Result<Self> {
        let mut hasher = blake3::Hasher::new();
        File::open(path).and_then(|file| hasher.update_reader(file).map(drop)).map_err(file_fault(path))?;
        Ok(Self { name, len: hasher.count(), hash: *hasher.finalize().as_bytes() })
    }
}

impl Transcript {
    pub fn files(&self) -> Result<Vec<TranscriptFile>> {
        if !self.folder.exists() {
            return Ok(Vec::new());
        }
        let name = |path: &Path| path.strip_prefix(&self.folder).unwrap_or(path).to_owned();
        let walk = walkdir::WalkDir::new(&self.folder).min_depth(1).into_iter();
        let mut files = Vec::new();
        for entry in walk.filter_entry(|entry| self.owns(&name(entry.path()))) {
            let entry = entry.map_err(|error| file_fault(&self.folder)(error.into()))?;
            if entry.file_type().is_file() {
                files.push(TranscriptFile::describe(name(entry.path()), entry.path())?);
            }
        }
        Ok(files)
    }

    /// Puts a received file in its place, if it is whole and belongs to this conversation.
    pub fn install(&self, file: &TranscriptFile, received: &Path) -> Result<()> {
        if !self.owns(&file.name) || TranscriptFile::describe(file.name.clone(), received)? != *file {
            return Err(phrase!("transcript-damaged", name = file.name.display()));
        }
        replace_file(&self.folder.join(&file.name), File::open(received).map_err(file_fault(received))?)
    }

    fn owns(&self, name: &Path) -> bool {
        name.components().all(|part| matches!(part, Component::Normal(_)))
            && name.to_str().is_some_and(|name| name.starts_with(&self.conversation))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_files_of_the_conversation_are_installed() {
        let scratch = tempfile::tempdir().unwrap();
        let received = scratch.path().join("received");
        std::fs::write(&received, "words").unwrap();
        let transcript = Transcript { folder: scratch.path().join("projects"), conversation: "abc".into() };
        let file = |name: &str| TranscriptFile::describe(name.into(), &received).unwrap();

        for name in ["other.jsonl", "abc/../../escaped", "/abc"] {
            assert!(transcript.install(&file(name), &received).is_err(), "{name}");
        }
        assert!(transcript.install(&TranscriptFile { len: 4, ..file("abc.jsonl") }, &received).is_err());
        assert_eq!(transcript.files().unwrap(), []);

        transcript.install(&file("abc/tool/1.txt"), &received).unwrap();
        assert_eq!(transcript.files().unwrap(), [file("abc/tool/1.txt")]);
    }
}
