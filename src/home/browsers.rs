//! What HTTPS needs on disk: the browsers that were let in, and the certificate.

use std::path::Path;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde::{Deserialize, Serialize};

use super::config::Https;
use super::{Home, file_fault, replace_file};
use crate::locale::Result;
use crate::model::reply::BrowserView;
use crate::phrase;

const FILE: &str = "browsers.json";
const OWN_CERTIFICATE: &str = "https.pem";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Browser {
    #[serde(flatten)]
    pub view: BrowserView,
    /// Of its cookie, so that the file lets nobody in.
    pub digest: String,
}

pub struct Certificate {
    pub chain: Vec<CertificateDer<'static>>,
    pub key: PrivateKeyDer<'static>,
}

impl Home {
    pub fn browsers(&self) -> Result<Vec<Browser>> {
        let Some(json) = self.read(FILE)? else { return Ok(Vec::new()) };
        serde_json::from_slice(&json).map_err(|error| file_fault(&self.0.join(FILE))(error.into()))
    }

    pub fn keep_browsers(&self, browsers: &[Browser]) -> Result<()> {
        replace_file(&self.0.join(FILE), &serde_json::to_vec_pretty(browsers).expect("browsers are plain data")[..])
    }

    /// The person's, or else one that is made once for `names` and signs itself.
    pub fn certificate(&self, https: &Https, names: Vec<String>) -> Result<Certificate> {
        let own = self.0.join(OWN_CERTIFICATE);
        if https.certificate.is_none() && !own.exists() {
            let made = rcgen::generate_simple_self_signed(names).map_err(|error| unusable(&own, error))?;
            replace_file(&own, (made.cert.pem() + &made.signing_key.serialize_pem()).as_bytes())?;
        }
        let chain_file = https.certificate.as_ref().map_or(own, |path| self.0.join(path));
        let key_file = https.key.as_ref().map_or(chain_file.clone(), |path| self.0.join(path));
        let (chain, key) = (pem(&chain_file)?, pem(&key_file)?);
        let chain = CertificateDer::pem_slice_iter(&chain).collect::<Result<_, _>>();
        Ok(Certificate {
            chain: chain.map_err(|error| unusable(&chain_file, error))?,
            key: PrivateKeyDer::from_pem_slice(&key)
                .map_err(|error| unusable(&key_file, format!("private key: {error}")))?,
        })
    }
}

fn pem(path: &Path) -> Result<Vec<u8>> {
    let text = std::fs::read_to_string(path).map_err(|error| unusable(path, error))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

fn unusable(path: &Path, cause: impl std::fmt::Display) -> crate::locale::Fault {
    phrase!("bad-certificate", detail = format!("{}: {cause}", path.display()))
}
