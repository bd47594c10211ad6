//! Rules about the source itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use banz::model::request::Request;

/// Each may use only those before it, as `docs/architecture.md` says.
const LAYERS: [&str; 11] =
    ["locale", "model", "platform", "home", "store", "programs", "net", "actors", "api", "cli", "bin"];

/// What a layer must not mention, although the order would let it.
const FORBIDDEN: [(&str, &[&str]); 5] = [
    (
        "model",
        &[
            "std::fs",
            "std::io",
            "std::env",
            "std::process",
            "SystemTime",
            "Instant",
            "new_v4",
            "async ",
            "tokio",
            "actix",
        ],
    ),
    ("programs", &["crate::store"]),
    ("net", &["actix"]),
    ("api", &["crate::store", "crate::net", "crate::programs"]),
    ("cli", &["crate::store", "crate::net", "crate::programs"]),
];

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// Each file under `src`, by its path from there.
fn sources() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    files.map(|path| (path.strip_prefix(&root).unwrap().display().to_string(), read(&path))).collect()
}

fn first_word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

fn breaches(path: &str, source: &str) -> Vec<String> {
    let layer = first_word(path);
    let rank = LAYERS.iter().position(|known| *known == layer).unwrap_or_else(|| panic!("{path} is in no layer"));
    let used = source.split("crate::").skip(1).map(first_word);
    let upward = used.filter(|used| used.is_empty() || LAYERS[rank + 1..].contains(used));
    let forbidden = FORBIDDEN.iter().filter(|(name, _)| *name == layer).flat_map(|(_, words)| *words).copied();
    upward.chain(forbidden.filter(|word| source.contains(word))).map(|what| format!("{path} uses {what}")).collect()
}

#[test]
fn layers_use_only_those_below_them() {
    assert_eq!(breaches("store/x.rs", "use crate::net::Peer;"), ["store/x.rs uses net"]);
    assert_eq!(breaches("model/x.rs", "Instant::now()"), ["model/x.rs uses Instant"]);
    let found: Vec<_> = sources()
        .iter()
        .filter(|(path, _)| *path != "lib.rs")
        .flat_map(|(path, source)| breaches(path, source))
        .collect();
    assert_eq!(found, [""; 0]);
}

#[test]
fn the_architecture_lists_the_layers_in_their_order() {
    let map = read("docs/architecture.md");
    let listed: Vec<_> = map.lines().filter_map(|line| line.strip_prefix("| `src/")).map(first_word).collect();
    assert_eq!(listed, LAYERS);
}

#[test]
fn only_the_platform_asks_which_system_this_is_and_its_twins_have_the_same_items() {
    let sources = sources();
    let asking: Vec<_> =
        sources.iter().filter(|(_, source)| source.contains("target_os")).map(|(path, _)| path).collect();
    assert!(asking.iter().all(|path| path.starts_with("platform/")), "{asking:?}");
    let [linux, macos] = ["linux", "macos"].map(|twin| {
        let items = sources[&format!("platform/{twin}.rs")].lines().filter(|line| line.starts_with("pub"));
        Vec::from_iter(items.map(|item| item.split(" = ").next().unwrap().replace("(_", "(").replace(" _", " ")))
    });
    assert_eq!(linux, macos);
}

#[test]
fn the_api_docs_name_every_method() {
    let docs = read("docs/api.md");
    let missing: Vec<_> = Request::METHODS.iter().filter(|method| !docs.contains(&format!("`{method}`"))).collect();
    assert_eq!(missing, [&""; 0]);
}

/// For each message, the variables and attributes that it has.
fn catalogue(language: &str) -> BTreeMap<String, BTreeSet<String>> {
    let text = ["messages", "terms", "cli"].map(|file| read(format!("locales/{language}/{file}.ftl"))).concat();
    let mut messages: Vec<(String, BTreeSet<_>)> = Vec::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if !line.starts_with(' ') {
            messages.push((line.split(' ').next().unwrap().into(), BTreeSet::new()));
        }
        let parts = &mut messages.last_mut().unwrap().1;
        parts.extend(line.split("{ $").skip(1).map(|rest| first_word(rest).to_owned()));
        parts.extend(line.split_whitespace().next().filter(|word| word.starts_with('.')).map(String::from));
    }
    messages.into_iter().collect()
}

#[test]
fn every_message_is_in_both_languages_with_the_arguments_that_the_code_gives_it() {
    let english = catalogue("en");
    assert_eq!(english, catalogue("zh-CN"));

    let mut unused: BTreeSet<_> = english.keys().map(String::as_str).collect();
    for (path, source) in sources() {
        for call in source.split("phrase!(").skip(1).filter_map(|call| call.trim_start().strip_prefix('"')) {
            let (key, rest) = call.split_once('"').unwrap();
            let mut depth = 1;
            let closes = |letter| {
                depth += i32::from(letter == '(') - i32::from(letter == ')');
                depth == 0
            };
            let arguments = &rest[..rest.find(closes).unwrap()];
            let given: BTreeSet<_> =
                arguments.split(',').filter(|part| part.contains(" = ")).map(|part| first_word(part.trim())).collect();
            let wanted = english.get(key).unwrap_or_else(|| panic!("{path}: there is no message {key}"));
            assert_eq!(
                given,
                wanted.iter().filter(|part| !part.starts_with('.')).map(String::as_str).collect(),
                "{path}: {key}"
            );
            unused.remove(key);
        }
    }
    // These are looked up by a name that is put together.
    unused.retain(|key| !["help", "applies-", "level-", "handoff-"].iter().any(|prefix| key.starts_with(prefix)));
    assert_eq!(unused, BTreeSet::new());
}

#[test]
fn each_test_that_the_guarantees_name_exists() {
    let (docs, root) = (read("docs/guarantees.md"), Path::new(env!("CARGO_MANIFEST_DIR")));
    let tests = walkdir::WalkDir::new(root.join("tests/e2e")).into_iter().flatten().filter(|it| it.path().is_file());
    let code: String = tests.map(|file| read(file.path())).chain(sources().into_values()).collect();
    let named: Vec<_> =
        docs.split('`').skip(1).step_by(2).filter(|name| name.contains('_') || name.contains('/')).collect();
    let missing: Vec<_> =
        named.iter().filter(|name| !code.contains(&format!("fn {name}(")) && !root.join(name).exists()).collect();
    assert!(named.len() > 30 && missing.is_empty(), "{missing:?}");
}

#[test]
fn each_link_in_the_docs_leads_to_a_file_and_a_heading() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages =
        ["", "docs"].into_iter().flat_map(|folder| root.join(folder).read_dir().unwrap()).map(|it| it.unwrap().path());
    for page in pages.filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.chain(text.split("src=\"").skip(1).filter_map(|rest| rest.split('"').next())) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let slug =
                |line: &str| line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-").replace(',', "");
            let has_heading = || read(&target).lines().any(|line| line.starts_with('#') && slug(line) == anchor);
            let is_whole = link.starts_with("https:") || target.exists() && (anchor.is_empty() || has_heading());
            assert!(is_whole, "{}: {link}", page.display());
        }
    }
}
