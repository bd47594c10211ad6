//! Kimi works in the folder that a session's own files name, whatever it is told on resuming.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

const SLUG_CHARS_MAX: usize = 40;

/// Makes the session one of the folder `new`, wherever it was. A crash on the way loses nothing.
pub fn relocate(sessions: &Path, id: &str, new: &str) -> io::Result<()> {
    let target = place(sessions, new).join(id);
    let places = sessions.read_dir().into_iter().flatten().flatten().map(|folder| folder.path().join(id));
    let mut copies: Vec<_> = places.filter(|place| place.join("state.json").is_file()).collect();
    // A session that has been here before finds its older self. Its log only ever grows.
    if copies.len() > 1 {
        let records = |copy: &Path| {
            File::open(copy.join("agents/main/wire.jsonl"))
                .map_or(0, |log| BufReader::new(log).split(b'\n').map_while(Result::ok).count())
        };
        copies.sort_by_cached_key(|copy| (records(copy), *copy == target));
    }
    let Some(source) = copies.pop().filter(|source| *source != target) else { return Ok(()) };
    let state: Value = serde_json::from_slice(&fs::read(source.join("state.json"))?)?;
    let old = state["cwd"].as_str().unwrap_or_default();
    let [old, new] = [old, new].map(|folder| {
        let quoted = json!(folder.trim_end_matches('/')).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    });
    let copy = tempfile::tempdir_in(sessions)?;
    for entry in walkdir::WalkDir::new(&source) {
        let entry = entry?;
        let path = copy.path().join(entry.path().strip_prefix(&source).unwrap_or(entry.path()));
        match entry.file_name().to_str() {
            _ if entry.file_type().is_dir() => fs::create_dir_all(&path)?,
            Some("state.json" | "wire.jsonl") => rewrite(entry.path(), &path, &old, &new)?,
            _ => _ = fs::copy(entry.path(), &path)?,
        }
        fs::set_permissions(path, fs::metadata(entry.path())?.permissions())?;
    }
    // What is there is from before the session last left that folder.
    _ = fs::remove_dir_all(&target);
    fs::create_dir_all(target.with_file_name(""))?;
    fs::rename(copy.keep(), target)?;
    fs::remove_dir_all(source)
}

fn rewrite(source: &Path, target: &Path, old: &str, new: &str) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(target)?);
    for line in BufReader::new(File::open(source)?).lines() {
        writeln!(out, "{}", replace_path(&line?, old, new))?;
    }
    out.into_inner()?.sync_all()
}

/// Only where it is a whole path, or the start of one.
fn replace_path(text: &str, old: &str, new: &str) -> String {
    let is_name = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(old).filter(|_| !old.is_empty()) {
        let (before, after) = (&text[..at], &text[at + old.len()..]);
        if (!before.ends_with(is_name) || before.ends_with("\\n")) && !after.starts_with(is_name) {
            replaced.extend([&text[done..at], new]);
            done = at + old.len();
        }
    }
    replaced + &text[done..]
}

/// Where it files the sessions of a folder.
fn place(sessions: &Path, folder: &str) -> PathBuf {
    let folder = folder.trim_end_matches('/');
    let name = folder.rsplit('/').next().unwrap_or_default().to_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric() && !"._-".contains(letter));
    let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let slug: String = slug.trim_matches('-').chars().take(SLUG_CHARS_MAX).collect();
    let slug = Some(slug.trim_matches('-')).filter(|slug| !matches!(*slug, "" | "." | "..")).unwrap_or("workspace");
    let digest = ring::digest::digest(&ring::digest::SHA256, folder.as_bytes());
    sessions.join(format!("wd_{slug}_{}", data_encoding::HEXLOWER.encode(&digest.as_ref()[..6])))
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_session_that_moves_stays_as_private_as_it_was() {
        let sessions = tempfile::tempdir().unwrap();
        let state = |folder| place(sessions.path(), folder).join("id/state.json");
        crate::home::replace_file(&state("/old"), &br#"{"cwd":"/old"}"#[..]).unwrap();
        relocate(sessions.path(), "id", "/new").unwrap();
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!(Vec::from_iter(state("/new").ancestors().take(2).map(mode)), [0o600, 0o700]);
    }

    #[test]
    fn a_path_is_replaced_only_where_it_is_that_path() {
        let text = r#"`/a/b` /a/b/c\n/a/b /a/bc /x/a/b /a/b.txt"#;
        assert_eq!(replace_path(text, "/a/b", "/n"), r#"`/n` /n/c\n/n /a/bc /x/a/b /a/b.txt"#);
    }
}
