//! Files that go with a session when it moves: its program's transcript, or its attachments.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{file_fault, replace_file};
use crate::locale::Result;
use crate::phrase;

/// The files under `folder` whose paths from there hold `mark`, such as a conversation's id. All methods block.
pub struct Bundle {
    pub folder: PathBuf,
    pub mark: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BundleFile {
    /// Relative to the bundle's folder.
    pub name: PathBuf,
    pub len: u64,
    #[serde(with = "serde_bytes")]
    hash: [u8; 32],
}

impl BundleFile {
    fn describe(name: PathBuf, path: &Path) -> Result<Self> {
        let (len, hash) = File::open(path).and_then(digest).map_err(file_fault(path))?;
        Ok(Self { name, len, hash })
    }
}

/// The length and the hash.
fn digest(content: impl Read) -> io::Result<(u64, [u8; 32])> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(content)?;
    Ok((hasher.count(), hasher.finalize().into()))
}

impl Bundle {
    pub fn files(&self) -> Result<Vec<BundleFile>> {
        if !self.folder.exists() {
            return Ok(Vec::new());
        }
        let name = |path: &Path| path.strip_prefix(&self.folder).unwrap_or(path).to_owned();
        let walk = walkdir::WalkDir::new(&self.folder).min_depth(1);
        let mut files = Vec::new();
        for entry in walk {
            let entry = entry.map_err(|error| file_fault(&self.folder)(error.into()))?;
            if entry.file_type().is_file() && self.owns(&name(entry.path())) {
                files.push(BundleFile::describe(name(entry.path()), entry.path())?);
            }
        }
        Ok(files)
    }

    /// Puts a received file in its place, if it is whole and belongs here.
    pub fn install(&self, file: &BundleFile, received: &Path) -> Result<()> {
        if !self.owns(&file.name) || BundleFile::describe(file.name.clone(), received)? != *file {
            return Err(phrase!("transcript-damaged", name = file.name.display()));
        }
        // A fork brings its parent's transcript along, and the parent may have gone on here.
        let path = self.folder.join(&file.name);
        if File::open(&path).and_then(|known| digest(known.take(file.len))).is_ok_and(|it| it == (file.len, file.hash))
        {
            return Ok(());
        }
        replace_file(&path, File::open(received).map_err(file_fault(received))?)
    }

    fn owns(&self, name: &Path) -> bool {
        name.components().all(|part| matches!(part, Component::Normal(_)))
            && name.to_str().is_some_and(|name| name.contains(&self.mark))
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
        let bundle = Bundle { folder: scratch.path().join("projects"), mark: "abc".into() };
        let file = |name: &str| BundleFile::describe(name.into(), &received).unwrap();

        for name in ["other.jsonl", "abc/../../escaped", "/abc"] {
            assert!(bundle.install(&file(name), &received).is_err(), "{name}");
        }
        assert!(bundle.install(&BundleFile { len: 4, ..file("abc.jsonl") }, &received).is_err());
        assert_eq!(bundle.files().unwrap(), []);

        bundle.install(&file("abc/tool/1.txt"), &received).unwrap();
        assert_eq!(bundle.files().unwrap(), [file("abc/tool/1.txt")]);

        let grown = bundle.folder.join("abc/tool/1.txt");
        std::fs::write(&grown, "words, and more").unwrap();
        bundle.install(&file("abc/tool/1.txt"), &received).unwrap();
        assert_eq!(std::fs::read_to_string(grown).unwrap(), "words, and more");
    }
}
