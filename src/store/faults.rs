//! Noticing that the store has failed, and what the person is told then.

use std::fs::File;
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Once;

use heed::{CompactionOption, Env, MdbError, WithoutTls};
use rustix::process::Signal;

use crate::locale::{Fault, Language, Result};
use crate::phrase;

impl From<heed::Error> for Fault {
    fn from(error: heed::Error) -> Self {
        match error {
            heed::Error::Io(_) | heed::Error::Mdb(MdbError::MapFull | MdbError::ReadersFull) => {
                phrase!("store-error", detail = error)
            }
            _ => phrase!("store-damaged", detail = error),
        }
    }
}

impl From<rmp_serde::decode::Error> for Fault {
    fn from(error: rmp_serde::decode::Error) -> Self {
        phrase!("store-damaged", detail = error)
    }
}

/// LMDB would take such a file for a new store.
pub fn check_not_emptied(file: &Path) -> Result<()> {
    let is_empty = file.metadata().is_ok_and(|file| file.len() == 0);
    if is_empty { Err(phrase!("store-damaged", detail = "data.mdb: 0 B")) } else { Ok(()) }
}

/// LMDB may leave free pages at its file's end unwritten, so only reading all the others shows whether one is missing.
pub fn check_not_cut(env: &Env<WithoutTls>, file: &Path) -> heed::Result<()> {
    let whole = (env.info().last_page_number as u64 + 1) * u64::from(env.unnamed_database_stat().page_size);
    if file.metadata()?.len() < whole {
        let open = |path| File::options().write(true).open(path);
        env.copy_to_file(&mut open(Path::new("/dev/null"))?, CompactionOption::Enabled)?;
        open(file)?.set_len(whole)?;
    }
    Ok(())
}

/// LMDB trusts its file, so one that is cut short or overwritten can end the process with a signal.
/// Nothing of a commit under way is written then, and this has it say why.
pub fn explain_crashes() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let words: &str = (Language::of_system().explain(&phrase!("store-crashed")) + "\n").leak();
        for signal in [Signal::BUS, Signal::SEGV, Signal::ABORT] {
            let say = move |_: &_| _ = rustix::io::write(std::io::stderr().as_fd(), words.as_bytes());
            // SAFETY: the handler makes one system call and allocates nothing. The one before it, which is the
            // standard library's, restores the default action, and so does `abort`. So the process still ends.
            #[expect(unsafe_code)]
            let _registered = unsafe { signal_hook_registry::register_unchecked(signal.as_raw(), say) };
        }
    });
}
