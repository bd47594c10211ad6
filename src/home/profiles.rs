//! Profiles hold keys, so they stay out of the logs, in a file that only the user can read.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Home, replace_file, unblock};
use crate::locale::Result;
use crate::model::profile::Profile;
use crate::phrase;

const FILE: &str = "profiles.json";

#[derive(Clone)]
pub struct Profiles {
    home: Home,
    editing: Arc<Mutex<()>>,
}

impl Profiles {
    pub fn new(home: Home) -> Self {
        Self { home, editing: Arc::default() }
    }

    pub fn all(&self) -> Result<Vec<Profile>> {
        let Some(json) = self.home.read(FILE)? else { return Ok(Vec::new()) };
        // The parser's own message could quote a key.
        let fault = |error: serde_json::Error| {
            phrase!("bad-profiles-file", path = self.home.path().join(FILE).display(), line = error.line())
        };
        serde_json::from_slice(&json).map_err(fault)
    }

    pub fn get(&self, name: &str) -> Result<Profile> {
        self.all()?
            .into_iter()
            .find(|profile| profile.name == name)
            .ok_or_else(|| phrase!("no-such-profile", name = name))
    }

    pub async fn edit(&self, edit: impl FnOnce(&mut Vec<Profile>) -> Result<()> + Send + 'static) -> Result<()> {
        let this = self.clone();
        unblock(move || {
            let _alone = this.editing.lock().unwrap_or_else(PoisonError::into_inner);
            let mut profiles = this.all()?;
            edit(&mut profiles)?;
            let json = serde_json::to_vec_pretty(&profiles).expect("profiles are plain data");
            replace_file(&this.home.path().join(FILE), &json[..])
        })
        .await
    }
}
