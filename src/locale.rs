//! Messages for people, in English and Chinese.
//!
//! A message travels and is stored as a [`Phrase`], and becomes words only in front of its
//! reader, so that each device shows the same history in its own language.

use std::borrow::Cow;
use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use serde::{Deserialize, Serialize};

/// Builds a [`Phrase`] from a key in `locales/` and its arguments.
#[macro_export]
macro_rules! phrase {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::locale::Phrase::new($key, vec![$((stringify!($name).into(), $value.to_string())),*])
    };
}

/// A message that isn't in any language yet.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Phrase {
    key: Cow<'static, str>,
    args: Vec<(Cow<'static, str>, String)>,
}

/// A failure is a phrase too: its value is the cause and its `hint` attribute the next step.
pub type Fault = Phrase;

pub type Result<T, E = Fault> = std::result::Result<T, E>;

impl Phrase {
    pub fn new(key: impl Into<Cow<'static, str>>, args: Vec<(Cow<'static, str>, String)>) -> Self {
        Self { key: key.into(), args }
    }

    /// Text that reads the same in every language, such as a command.
    pub fn verbatim(text: impl ToString) -> Self {
        phrase!("verbatim", text = text)
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn argument(&self, name: &str) -> Option<&str> {
        self.args.iter().find(|(known, _)| known == name).map(|(_, value)| &**value)
    }

    pub fn arguments_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.args.iter_mut().map(|(_, value)| value)
    }
}

/// In English, for the node's log and for models.
impl std::fmt::Display for Phrase {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&Language::English.say(self))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "&str")]
pub enum Language {
    #[default]
    English,
    Chinese,
}

impl From<String> for Language {
    /// Takes a locale or a language tag, such as `zh_CN.UTF-8` or `zh-Hans`.
    fn from(tag: String) -> Self {
        if tag.to_ascii_lowercase().starts_with("zh") { Self::Chinese } else { Self::English }
    }
}

impl From<Language> for &str {
    fn from(language: Language) -> Self {
        match language {
            Language::English => "en",
            Language::Chinese => "zh-CN",
        }
    }
}

impl Language {
    pub fn of_system() -> Self {
        sys_locale::get_locales().find(|tag| !tag.is_empty()).map(Self::from).unwrap_or_default()
    }

    /// A phrase from a newer banz has no words here, and shows as its key and arguments.
    pub fn say(self, phrase: &Phrase) -> String {
        self.format(phrase, None).unwrap_or_else(|| {
            let args = phrase.args.iter().map(|(name, value)| format!(" {name}={value}"));
            phrase.key.to_string() + &args.collect::<String>()
        })
    }

    pub fn hint(self, fault: &Fault) -> Option<String> {
        self.format(fault, Some("hint"))
    }

    /// The cause and, on a line of its own, the next step.
    pub fn explain(self, fault: &Fault) -> String {
        match self.hint(fault) {
            Some(hint) => format!("{}\n{hint}", self.say(fault)),
            None => self.say(fault),
        }
    }

    pub fn format(self, phrase: &Phrase, attribute: Option<&str>) -> Option<String> {
        let bundle = self.bundle();
        let message = bundle.get_message(&phrase.key)?;
        let pattern = match attribute {
            Some(name) => message.get_attribute(name)?.value(),
            None => message.value()?,
        };
        let args: FluentArgs = phrase.args.iter().map(|(name, value)| (&**name, &**value)).collect();
        Some(bundle.format_pattern(pattern, Some(&args), &mut Vec::new()).into_owned())
    }

    fn bundle(self) -> &'static FluentBundle<FluentResource> {
        macro_rules! files {
            ($tag:literal) => {
                [
                    include_str!(concat!("../locales/", $tag, "/messages.ftl")),
                    include_str!(concat!("../locales/", $tag, "/terms.ftl")),
                    include_str!(concat!("../locales/", $tag, "/cli.ftl")),
                ]
            };
        }
        static ENGLISH: LazyLock<FluentBundle<FluentResource>> =
            LazyLock::new(|| load(Language::English, files!("en")));
        static CHINESE: LazyLock<FluentBundle<FluentResource>> =
            LazyLock::new(|| load(Language::Chinese, files!("zh-CN")));
        match self {
            Self::English => &ENGLISH,
            Self::Chinese => &CHINESE,
        }
    }
}

fn load(language: Language, sources: [&str; 3]) -> FluentBundle<FluentResource> {
    let tag = <&str>::from(language).parse().expect("our language tags are valid");
    let mut bundle = FluentBundle::new_concurrent(vec![tag]);
    // Terminals print the direction marks that Fluent would put around arguments.
    bundle.set_use_isolating(false);
    for source in sources {
        let resource = FluentResource::try_new(source.into()).expect("our locale files parse");
        bundle.add_resource(resource).expect("our locale files repeat no key");
    }
    bundle
}
