//! HTTPS, and the browsers that it lets in.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use tungstenite::client::IntoClientRequest;

use crate::support::{Machine, Model, PATIENCE, assert_has, text, until};

struct Phone {
    /// As in its address bar.
    site: String,
    /// What the person has told it to trust.
    certificate: CertificateDer<'static>,
    login: String,
}

impl Phone {
    fn invited_by(machine: &Machine, certificate: &str) -> Self {
        let url = text(&machine.json("node web invite")["url"]);
        let (site, login) = url.strip_prefix("https://").unwrap().split_once('/').unwrap();
        let certificate =
            CertificateDer::from_pem_slice(machine.read(certificate).trim_start_matches('\u{feff}').as_bytes())
                .unwrap();
        Self { site: site.into(), certificate, login: format!("GET /{login}") }
    }

    fn address(&self) -> String {
        format!("127.0.0.1:{}", self.site.split_once(':').unwrap().1)
    }

    fn connect(&self) -> StreamOwned<ClientConnection, TcpStream> {
        let mut roots = RootCertStore::empty();
        roots.add(self.certificate.clone()).unwrap();
        #[expect(deprecated, reason = "a test needs no post-quantum key exchange")]
        let config = Arc::new(ClientConfig::builder().with_root_certificates(roots).with_no_client_auth());
        let name = self.site.split_once(':').unwrap().0.to_owned().try_into().unwrap();
        let stream = TcpStream::connect(self.address()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        StreamOwned::new(ClientConnection::new(config, name).unwrap(), stream)
    }

    fn ask(&self, request: &str, headers: &[&str]) -> String {
        let own = if headers.iter().any(|it| it.starts_with("host")) {
            String::new()
        } else {
            format!("host: {}\r\n", self.site)
        };
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let (mut stream, mut response) = (self.connect(), String::new());
        write!(stream, "{request} HTTP/1.1\r\n{own}{headers}user-agent: Phone\r\nconnection: close\r\n\r\n").unwrap();
        _ = stream.read_to_string(&mut response);
        response
    }

    /// Gives the header that it sends from then on.
    fn log_in(&self) -> String {
        let response = self.ask(&self.login, &[]);
        assert_has(&response, "HttpOnly; SameSite=Lax; Secure");
        format!("cookie: {}", response.split_once("set-cookie: ").unwrap().1.split_once(';').unwrap().0)
    }
}

fn desk(more: &str) -> Machine {
    let desk = Machine::new("desk", &Model::start());
    desk.write(".banz/config.toml", format!("[https]\nlisten = \"127.0.0.1:0\"\n{more}"));
    desk.start();
    desk
}

#[test]
fn a_link_lets_one_browser_in_until_it_is_revoked() {
    let desk = desk("");
    assert!(!desk.path(".banz/https.port").exists());
    let phone = Phone::invited_by(&desk, ".banz/https.pem");
    let status = |headers: &[&str]| phone.ask("POST /api/node_list", headers)[9..12].to_owned();
    let token = format!("authorization: Bearer {}", desk.read(".banz/token"));
    assert_eq!([status(&[]), status(&[&token])], ["401", "401"]);
    assert_has(phone.ask(&format!("{}0", phone.login), &[]), "is wrong");
    let cookie = phone.log_in();
    assert_has(phone.ask(&phone.login, &[]), "has been used");
    assert!(!desk.read(".banz/browsers.json").contains(cookie.split_once('=').unwrap().1));

    desk.ok("node stop");
    desk.start();
    let own = format!("origin: https://{}", phone.site);
    assert_eq!([status(&[&cookie]), status(&[&cookie, &own]), status(&[&format!("{cookie}0")])], ["200", "200", "401"]);
    for foreign in ["origin: https://example.com", "origin: https://127.0.0.1:1", "origin: null", "host: example.com"] {
        assert_eq!(status(&[&cookie, foreign]), "403", "{foreign}");
    }

    let other = Phone::invited_by(&desk, ".banz/https.pem").log_in();
    let mut request = format!("wss://{}/api/socket", phone.site).into_client_request().unwrap();
    request.headers_mut().insert("cookie", cookie[8..].parse().unwrap());
    let mut socket = tungstenite::client(request, phone.connect()).unwrap().0;
    let ids: Vec<_> = desk.list("node web list").iter().map(|browser| text(&browser["id"])).collect();
    assert_has(desk.fails("node web revoke Phone"), &ids[0][..8]);
    desk.ok(format!("node web revoke {}", ids[0]));
    assert!(socket.read().is_err());
    assert_eq!([status(&[&cookie]), status(&[&other])], ["401", "200"]);
    desk.ok("node web revoke Phone");
    until("the port to close", || TcpStream::connect(phone.address()).err());
}

#[test]
fn the_persons_own_certificate_is_used_and_a_wrong_one_is_named() {
    let desk = desk("name = \"desk.test\"\ncertificate = \"own.pem\"\nkey = \"own.key\"");
    assert_has(desk.fails("node web invite"), "own.pem");
    let [own, other] = [(); 2].map(|()| rcgen::generate_simple_self_signed(["desk.test".into()]).unwrap());
    desk.write(".banz/own.pem", format!("\u{feff}{}", own.cert.pem().replace('\n', "\r\n")));
    desk.write(".banz/own.key", other.signing_key.serialize_pem());
    assert_has(desk.fails("node web invite"), "can't be used");
    desk.write(".banz/own.key", own.signing_key.serialize_pem());
    let phone = Phone::invited_by(&desk, ".banz/own.pem");
    assert!(phone.site.starts_with("desk.test:"));
    assert_has(phone.ask("POST /api/node_list", &[&phone.log_in()]), "200 OK");

    desk.ok("node stop");
    desk.write(".banz/own.key", "");
    desk.start();
    assert_has(desk.ok("node status"), "own.key");
}

#[test]
fn connections_that_say_nothing_are_bounded() {
    let desk = desk("");
    let phone = Phone::invited_by(&desk, ".banz/https.pem");
    let flood: Vec<_> = (0..100).map(|_| TcpStream::connect(phone.address()).unwrap()).collect();
    flood[99].set_read_timeout(Some(PATIENCE)).unwrap();
    assert_eq!((&flood[99]).read(&mut [0]).unwrap(), 0);
    assert!(std::fs::read_dir(format!("/proc/{}/fd", desk.json("node status")["pid"])).unwrap().count() < 70);
}
