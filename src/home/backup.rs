//! A node's folder as one file: a tar archive, compressed with zstd. All of this blocks.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use super::{Home, file_fault};
use crate::locale::Result;
use crate::phrase;

const STORE: &str = "store/data.mdb";
const KEY: &str = "device.key";
/// Until the node that starts from it has stopped what was under way then.
const MARK: &str = "restored";
/// The rest is made again by itself, but for the browsers, some of which may be revoked by then.
const KEPT: [&str; 9] =
    [KEY, "config.toml", "profiles.json", "token", "https.pem", "listen.port", "web.port", "https.port", "attachments"];

impl Home {
    /// `copy_store` writes a snapshot. The file appears whole or not at all, and replaces nothing.
    pub fn back_up(&self, path: &Path, copy_store: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
        let folder = path.parent().filter(|_| path.is_absolute() && !path.exists());
        let folder = folder.ok_or_else(|| phrase!("backup-path", path = path.display()))?;
        let mut store = tempfile::tempfile_in(folder).map_err(file_fault(folder))?;
        copy_store(&mut store)?;
        let mut write = || {
            let mut packer = zstd::Encoder::new(tempfile::NamedTempFile::new_in(folder)?, 0)?;
            packer.include_checksum(true)?;
            let mut archive = tar::Builder::new(packer);
            store.rewind()?;
            archive.append_file(STORE, &mut store)?;
            for (name, kept) in KEPT.map(|name| (name, self.0.join(name))) {
                if kept.is_dir() {
                    archive.append_dir_all(name, kept)?;
                } else if kept.exists() {
                    archive.append_path_with_name(kept, name)?;
                }
            }
            let file = archive.into_inner()?.finish()?;
            file.as_file().sync_all()?;
            file.persist_noclobber(path)?;
            File::open(folder)?.sync_all()
        };
        write().map_err(file_fault(path))
    }

    pub fn is_freshly_restored(&self) -> bool {
        self.0.join(MARK).exists()
    }

    pub fn settle_in(&self) -> Result<()> {
        std::fs::remove_file(self.0.join(MARK)).map_err(file_fault(&self.0))
    }

    /// Into a folder that is missing or empty, and only once all of the backup has been read.
    pub fn restore(&self, path: &Path) -> Result<()> {
        if self.0.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(phrase!("restore-occupied", home = self.0.display()));
        }
        let (file, beside) = (File::open(path).map_err(file_fault(path))?, self.0.parent().unwrap_or(&self.0));
        let spool =
            std::fs::create_dir_all(beside).and_then(|()| tempfile::tempdir_in(beside)).map_err(file_fault(beside))?;
        let unpacked = Self(spool.path().join("home")).folder("store")?.with_file_name("");
        let unpack = || {
            let mut archive = tar::Archive::new(zstd::Decoder::new(file)?);
            archive.unpack(&unpacked)?;
            // The checksum comes after the archive's end.
            io::copy(&mut archive.into_inner(), &mut io::sink())?;
            File::options().create_new(true).write(true).mode(0o600).open(unpacked.join(MARK))?;
            [STORE, KEY].iter().try_for_each(|name| File::open(unpacked.join(name))?.sync_all())
        };
        unpack().map_err(|error| phrase!("restore-failed", path = path.display(), detail = error))?;
        std::fs::rename(&unpacked, &self.0).map_err(file_fault(&self.0))
    }
}
