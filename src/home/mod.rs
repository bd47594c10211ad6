//! A node's folder, and the small files in it. `docs/configuration.md` lists them.

mod attachments;
mod backup;
mod browsers;
mod bundle;
pub mod config;
mod identity;
mod ports;
mod profiles;

use std::fs::{DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

pub use self::attachments::Attachments;
pub use self::browsers::{Browser, Certificate};
pub use self::bundle::{Bundle, BundleFile};
pub use self::identity::{Identity, random_bytes};
pub use self::profiles::Profiles;
use crate::locale::{Fault, Result};
use crate::model::Millis;
use crate::model::text::at_line;
use crate::phrase;

#[derive(Clone, Debug)]
pub struct Home(PathBuf);

/// Held for as long as the node runs. The kernel frees it however the process ends, so nothing
/// in the file matters and no stale lock exists.
pub struct Lock(#[expect(dead_code, reason = "held for its lock")] File);

impl Home {
    pub fn locate(chosen: Option<PathBuf>) -> Result<Self> {
        let path = chosen.or_else(|| Some(std::env::home_dir()?.join(".banz"))).ok_or_else(|| phrase!("no-home"))?;
        std::path::absolute(&path).map(Self).map_err(file_fault(&path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn socket(&self) -> PathBuf {
        self.0.join("node.sock")
    }

    pub fn log(&self) -> PathBuf {
        self.0.join("node.log")
    }

    /// A folder in it that only the user can open, made if need be.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.0.join(name);
        DirBuilder::new().recursive(true).mode(0o700).create(&path).map_err(file_fault(&path))?;
        Ok(path)
    }

    pub fn append_to(&self, path: &Path) -> Result<File> {
        self.folder("")?;
        File::options().create(true).append(true).mode(0o600).open(path).map_err(file_fault(path))
    }

    pub fn lock(&self) -> Result<Lock> {
        let path = self.0.join("node.lock");
        let file = self.append_to(&path)?;
        match file.try_lock() {
            Ok(()) => Ok(Lock(file)),
            Err(TryLockError::WouldBlock) => Err(phrase!("already-running", home = self.0.display())),
            Err(TryLockError::Error(error)) => Err(file_fault(&path)(error)),
        }
    }

    /// What lets a caller into the HTTP API.
    pub fn token(&self) -> Result<String> {
        let token = self.read_or_create("token", || data_encoding::HEXLOWER.encode(&random_bytes::<24>()).into())?;
        let token = String::from_utf8_lossy(&token).trim().to_owned();
        if token.len() < 32 {
            return Err(phrase!("bad-token-file", path = self.0.join("token").display()));
        }
        Ok(token)
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.0.join(name);
        match std::fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(file_fault(&path)),
        }
    }

    fn read_or_create(&self, name: &str, create: impl FnOnce() -> Vec<u8>) -> Result<Vec<u8>> {
        if let Some(bytes) = self.read(name)? {
            return Ok(bytes);
        }
        let bytes = create();
        replace_file(&self.0.join(name), &bytes[..])?;
        Ok(bytes)
    }
}

/// Writes a file that only the user can read: durably, and either whole or not at all.
pub fn replace_file(path: &Path, mut content: impl io::Read) -> Result<()> {
    let mut write = || {
        let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        io::copy(&mut content, &mut file)?;
        file.flush()?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        File::open(folder)?.sync_all()
    };
    write().map_err(file_fault(path))
}

/// For a file that a person wrote.
pub fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(std::fs::read(path).map_err(file_fault(path))?).map_err(|error| {
        let (line, _) = at_line(&String::from_utf8_lossy(error.as_bytes()), error.utf8_error().valid_up_to());
        phrase!("not-utf8", path = path.display(), line = line)
    })
}

pub fn file_fault(path: &Path) -> impl Fn(io::Error) -> Fault {
    move |error| phrase!("file-error", path = path.display(), detail = error)
}

/// Runs file or process work off the thread that the actors share.
pub async fn unblock<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

pub fn now() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as Millis)
}

/// In this device's time zone, as is [`local_time`].
pub fn start_of_day(days_ago: u16) -> Millis {
    let day = jiff::Span::new().try_days(days_ago).and_then(|days| jiff::ZonedDateTime::now().checked_sub(days));
    day.and_then(|day| day.start_of_day()).map_or(0, |midnight| midnight.timestamp().as_millisecond().max(0) as Millis)
}

pub fn local_time(at: Millis) -> jiff::civil::DateTime {
    jiff::Timestamp::from_millisecond(at as i64)
        .unwrap_or_default()
        .to_zoned_datetime(jiff::tz::TimeZone::system())
        .datetime()
}
