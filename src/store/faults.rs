//! What the person is told when the store fails.

use std::os::fd::AsFd;
use std::sync::Once;

use heed::MdbError;
use rustix::process::Signal;

use crate::locale::{Fault, Language};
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
