//! Mutual TLS 1.3 with raw Ed25519 keys (RFC 7250). Devices have no certificates and no authorities.

use std::sync::Arc;

use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{AlwaysResolvesClientRawPublicKeys, Resumption};
use rustls::crypto::{CryptoProvider, verify_tls13_signature_with_raw_key};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::server::{AlwaysResolvesServerRawPublicKeys, NoServerSessionStorage};
use rustls::sign::CertifiedKey;
use rustls::version::TLS13;
use rustls::{CertificateError, DigitallySignedStruct, DistinguishedName, Error, SignatureScheme};

use crate::home::{Certificate, Identity};
use crate::locale::Fault;
use crate::model::id::DeviceId;
use crate::phrase;

/// What precedes an Ed25519 key in its SubjectPublicKeyInfo (RFC 8410).
const KEY_PREFIX: [u8; 12] = [0x30, 0x2a, 0x30, 0x05, 0x06, 0x03, 0x2b, 0x65, 0x70, 0x03, 0x21, 0x00];

pub struct Tls {
    provider: Arc<CryptoProvider>,
    key: Arc<CertifiedKey>,
}

impl Tls {
    /// `shown` is the identity's own id, except in the test of an impostor.
    pub fn new(identity: &Identity, shown: DeviceId) -> Self {
        let secret = rustls::crypto::ring::sign::any_eddsa_type(&PrivatePkcs8KeyDer::from(identity.pkcs8()));
        let public = [&KEY_PREFIX, shown.as_ref()].concat().into();
        let key = CertifiedKey::new(vec![public], secret.expect("the identity holds an Ed25519 key"));
        Self { provider: provider(), key: Arc::new(key) }
    }

    /// Lets in any device that holds its key. What it may then do depends on who it is.
    pub fn server(&self, protocols: &[&[u8]]) -> QuicServerConfig {
        let mut config = rustls::ServerConfig::builder_with_provider(self.provider.clone())
            .with_protocol_versions(&[&TLS13])
            .expect("ring has TLS 1.3")
            .with_client_cert_verifier(self.verifier(None))
            .with_cert_resolver(Arc::new(AlwaysResolvesServerRawPublicKeys::new(self.key.clone())));
        config.alpn_protocols = protocols.iter().map(|protocol| protocol.to_vec()).collect();
        // A resumed session would skip the verifier.
        config.send_tls13_tickets = 0;
        config.session_storage = Arc::new(NoServerSessionStorage {});
        config.try_into().expect("ring has QUIC's cipher suite")
    }

    /// Only pairing, which proves the other side by its code, goes without a `pinned` key.
    pub fn client(&self, protocol: &[u8], pinned: Option<DeviceId>) -> QuicClientConfig {
        let mut config = rustls::ClientConfig::builder_with_provider(self.provider.clone())
            .with_protocol_versions(&[&TLS13])
            .expect("ring has TLS 1.3")
            .dangerous()
            .with_custom_certificate_verifier(self.verifier(pinned))
            .with_client_cert_resolver(Arc::new(AlwaysResolvesClientRawPublicKeys::new(self.key.clone())));
        config.alpn_protocols = vec![protocol.to_vec()];
        config.resumption = Resumption::disabled();
        config.try_into().expect("ring has QUIC's cipher suite")
    }

    fn verifier(&self, pinned: Option<DeviceId>) -> Arc<Verifier> {
        Arc::new(Verifier { provider: self.provider.clone(), pinned })
    }
}

#[expect(deprecated, reason = "ring has no post-quantum key exchange, as docs/security.md says")]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// For browsers, which know only certificates.
pub fn https_config(Certificate { chain, key }: Certificate) -> Result<Arc<rustls::ServerConfig>, Fault> {
    let config = rustls::ServerConfig::builder_with_provider(provider()).with_protocol_versions(&[&TLS13]);
    let config = config.expect("ring has TLS 1.3").with_no_client_auth().with_single_cert(chain, key);
    config.map(Arc::new).map_err(|error| phrase!("bad-certificate", detail = error))
}

pub fn device_of(key: &CertificateDer) -> Option<DeviceId> {
    key.strip_prefix(&KEY_PREFIX)?.try_into().ok().map(DeviceId)
}

#[derive(Debug)]
struct Verifier {
    provider: Arc<CryptoProvider>,
    pinned: Option<DeviceId>,
}

impl Verifier {
    fn check_key(&self, key: &CertificateDer) -> Result<(), Error> {
        match device_of(key) {
            Some(device) if self.pinned.is_none_or(|pinned| pinned == device) => Ok(()),
            _ => Err(CertificateError::ApplicationVerificationFailure.into()),
        }
    }
}

/// The half that the two verifier traits share. Keys are public: only the signature proves anything.
macro_rules! verify_signatures {
    () => {
        fn verify_tls13_signature(
            &self,
            message: &[u8],
            key: &CertificateDer,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            let algorithms = &self.provider.signature_verification_algorithms;
            verify_tls13_signature_with_raw_key(message, &key.as_ref().into(), signature, algorithms)
        }

        fn verify_tls12_signature(
            &self,
            _: &[u8],
            _: &CertificateDer,
            _: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            Err(rustls::PeerIncompatible::Tls12NotOffered.into())
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            vec![SignatureScheme::ED25519]
        }

        fn requires_raw_public_keys(&self) -> bool {
            true
        }
    };
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        key: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.check_key(key).map(|()| ServerCertVerified::assertion())
    }

    verify_signatures!();
}

impl ClientCertVerifier for Verifier {
    fn verify_client_cert(
        &self,
        key: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        self.check_key(key).map(|()| ClientCertVerified::assertion())
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    verify_signatures!();
}
