//! `config.toml`. The defaults here are those that `config/default.toml` documents.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Value};

use super::{Home, read_text, replace_file};
use crate::locale::Result;
use crate::model::Word;
use crate::model::item::Kind;
use crate::model::text::at_line;
use crate::phrase;

pub const DEFAULTS: &str = include_str!("../../config/default.toml");
const FILE: &str = "config.toml";
const BUILT_IN_PROGRAMS: [&str; 4] = ["claude", "codex", "dsh", "kimi"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub node: Node,
    pub https: Https,
    pub sessions: Sessions,
    pub notifications: Notifications,
    pub programs: Programs,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Node {
    pub listen: SocketAddr,
    pub web: Loopback,
    pub mdns: bool,
    #[serde(with = "duration")]
    pub invite_valid: Duration,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Https {
    pub listen: SocketAddr,
    pub name: Option<String>,
    pub certificate: Option<PathBuf>,
    pub key: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sessions {
    #[serde(with = "duration")]
    pub start_timeout: Duration,
    #[serde(with = "duration")]
    pub idle_stop: Duration,
    #[serde(with = "duration")]
    pub secretary_idle_stop: Duration,
    pub keep_awake: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Notifications {
    pub desktop: bool,
    pub webhook: Option<Webhook>,
    pub kinds: Vec<Kind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Programs {
    pub claude: Executable,
    pub codex: Executable,
    pub dsh: Executable,
    pub kimi: Executable,
    #[serde(deserialize_with = "others")]
    pub acp: BTreeMap<String, AcpProgram>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AcpProgram {
    pub command: Executable,
    #[serde(default)]
    pub args: Vec<String>,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::UNSPECIFIED, 0).into(),
            web: Loopback((Ipv4Addr::LOCALHOST, 0).into()),
            mdns: true,
            invite_valid: Duration::from_mins(10),
        }
    }
}

impl Default for Https {
    fn default() -> Self {
        Self { listen: (Ipv4Addr::UNSPECIFIED, 0).into(), name: None, certificate: None, key: None }
    }
}

impl Default for Sessions {
    fn default() -> Self {
        Self {
            start_timeout: Duration::from_secs(60),
            idle_stop: Duration::from_mins(30),
            secretary_idle_stop: Duration::from_mins(1),
            keep_awake: true,
        }
    }
}

impl Default for Notifications {
    fn default() -> Self {
        Self { desktop: true, webhook: None, kinds: Kind::ALL.into() }
    }
}

impl Default for Programs {
    fn default() -> Self {
        let [claude, codex, dsh, kimi] = BUILT_IN_PROGRAMS.map(|name| Executable(name.into()));
        Self { claude, codex, dsh, kimi, acp: BTreeMap::new() }
    }
}

/// The API is plain HTTP, so its token must never cross a network.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "SocketAddr")]
pub struct Loopback(pub SocketAddr);

impl TryFrom<SocketAddr> for Loopback {
    type Error = &'static str;

    fn try_from(address: SocketAddr) -> Result<Self, Self::Error> {
        if address.ip().is_loopback() {
            Ok(Self(address))
        } else {
            Err("expected a loopback address, such as 127.0.0.1:0")
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "PathBuf")]
pub struct Executable(pub PathBuf);

impl TryFrom<PathBuf> for Executable {
    type Error = &'static str;

    fn try_from(path: PathBuf) -> Result<Self, Self::Error> {
        let findable = path.is_absolute() || path.components().count() == 1;
        findable.then_some(Self(path)).ok_or("expected a name to look for on PATH, or an absolute path")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Webhook(pub String);

impl TryFrom<String> for Webhook {
    type Error = &'static str;

    fn try_from(url: String) -> Result<Self, Self::Error> {
        let is_fit = url.parse::<ureq::http::Uri>().is_ok_and(|it| matches!(it.scheme_str(), Some("http" | "https")));
        is_fit.then_some(Self(url)).ok_or("expected a URL that begins with https:// or http://")
    }
}

fn others<'de, D: serde::Deserializer<'de>>(input: D) -> Result<BTreeMap<String, AcpProgram>, D::Error> {
    let programs = BTreeMap::deserialize(input)?;
    match BUILT_IN_PROGRAMS.iter().find(|name| programs.contains_key(**name)) {
        Some(name) => Err(serde::de::Error::custom(format!("`{name}` is built in; choose another name"))),
        None => Ok(programs),
    }
}

/// Times as people write them, such as `90s` or `1h 30m`.
mod duration {
    use std::time::Duration;

    use jiff::SignedDuration;
    use serde::{Deserialize, Deserializer, Serializer, de, ser};

    const LONGEST: Duration = Duration::from_hours(24 * 365);
    const EXPECTED: &str = r#"expected a time above zero and up to a year, such as "90s", "30m" or "8h""#;

    pub fn serialize<S: Serializer>(duration: &Duration, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&format_args!("{:#}", SignedDuration::try_from(*duration).map_err(ser::Error::custom)?))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Duration, D::Error> {
        let signed = String::deserialize(input).ok().and_then(|text| text.parse::<SignedDuration>().ok());
        let duration = signed.and_then(|signed| Duration::try_from(signed).ok());
        duration
            .filter(|duration| !duration.is_zero() && *duration <= LONGEST)
            .ok_or_else(|| de::Error::custom(EXPECTED))
    }
}

impl Config {
    pub fn path(home: &Home) -> PathBuf {
        home.path().join(FILE)
    }

    pub fn load(home: &Home) -> Result<Self> {
        let path = Self::path(home);
        Self::parse(&path, &Self::text(&path)?)
    }

    /// Sets keys of one table, or removes them, and leaves the rest of the file as the person wrote it.
    pub fn edit(home: &Home, table: &str, keys: Vec<(&str, Option<Value>)>) -> Result<Self> {
        // Through a link, as into a folder of dotfiles.
        let path = Self::path(home).canonicalize().unwrap_or(Self::path(home));
        let text = Self::text(&path)?;
        Self::parse(&path, &text)?;
        let mut file = text.parse::<DocumentMut>().map_err(|error| phrase!("io-error", detail = error))?;
        let table = file.entry(table).or_insert_with(toml_edit::table);
        for (key, value) in keys {
            match value {
                Some(value) => table[key] = value.into(),
                None => _ = table.as_table_like_mut().map(|table| table.remove(key)),
            }
        }
        let text = file.to_string();
        let config = Self::parse(&path, &text)?;
        replace_file(&path, text.as_bytes()).map(|()| config)
    }

    fn text(path: &Path) -> Result<String> {
        if path.exists() { read_text(path) } else { Ok(String::new()) }
    }

    fn parse(path: &Path, text: &str) -> Result<Self> {
        toml::from_str(text).map_err(|error| {
            let (line, quoted) = at_line(text, error.span().map_or(0, |span| span.start));
            phrase!("bad-config", path = path.display(), line = line, detail = error.message(), text = quoted)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_documented_defaults_are_the_real_ones() {
        assert_eq!(toml::from_str::<Config>(DEFAULTS).unwrap(), Config::default());
    }
}
