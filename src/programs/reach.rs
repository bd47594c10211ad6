//! Where a path that a model gives leads. All of this looks at the disk, to follow links.

use std::path::{Component, Path, PathBuf};

/// The places that matter to one run.
#[derive(Clone, Default)]
pub struct Reach {
    folder: PathBuf,
    /// The node's, with its token and keys.
    home: Option<PathBuf>,
    /// The parts of that which are for agents.
    open: Vec<PathBuf>,
}

impl Reach {
    pub fn new(folder: &Path, home: &Path, attachments: Option<&Path>) -> Self {
        let open = [&*home.join("worktrees")].into_iter().chain(attachments).map(followed).collect();
        Self { folder: folder.into(), home: Some(followed(home)), open }
    }

    pub fn is_private(&self, written: &str) -> bool {
        self.readings(written).iter().any(|path| self.is_in_home(path))
    }

    /// Whether a search from there would come upon what is private.
    pub fn leads_to_private(&self, written: &str) -> bool {
        let holds_home = |path: &PathBuf| self.home.as_ref().is_some_and(|home| home.starts_with(path));
        self.readings(written).iter().any(|path| holds_home(path) || self.is_in_home(path))
    }

    /// Only if it does so plainly. No more can be told from a command's text.
    pub fn is_private_named_in(&self, command: &str) -> bool {
        let Some(name) = self.home.as_ref().and_then(|home| home.file_name()?.to_str()) else { return false };
        let command = command.replace(['"', '\''], "").replace("${HOME}", "~").replace("$HOME", "~");
        let words = command.split(|letter: char| letter.is_whitespace() || "<>|&;()=`".contains(letter));
        words.filter(|word| word.contains(name)).any(|word| self.is_private(word))
    }

    /// The file, if it is in the folder and isn't hidden there, as those with secrets tend to be.
    pub fn ordinary_file(&self, written: &str) -> Option<PathBuf> {
        let path = self.folder.join(written).canonicalize().ok()?;
        let is_hidden = path
            .strip_prefix(followed(&self.folder))
            .ok()?
            .iter()
            .any(|part| part.as_encoded_bytes().starts_with(b"."));
        (!is_hidden && !self.is_in_home(&path)).then_some(path)
    }

    fn is_in_home(&self, path: &Path) -> bool {
        self.home.as_ref().is_some_and(|home| path.starts_with(home))
            && !self.open.iter().any(|open| path.starts_with(open))
    }

    /// The system follows a link before a `..` that comes after it, and a program may not.
    fn readings(&self, written: &str) -> [PathBuf; 2] {
        let path = self.folder.join(super::with_home(written.trim()));
        let mut plain = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir { _ = plain.pop() } else { plain.push(part) }
        }
        [followed(&path), followed(&plain)]
    }
}

/// Without links, as far as it exists.
fn followed(path: &Path) -> PathBuf {
    let through = |known: &Path| Some(known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?));
    path.ancestors().find_map(through).unwrap_or_else(|| path.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nodes_folder_is_private_by_any_path_but_for_what_is_the_sessions() {
        let root = tempfile::tempdir().unwrap();
        let (folder, home) = (root.path().join("project"), root.path().join(".banz"));
        [&folder, &home.join("store")].into_iter().for_each(|path| std::fs::create_dir_all(path).unwrap());
        std::os::unix::fs::symlink(home.join("store"), folder.join("link")).unwrap();
        let reach = Reach::new(&folder, &home, Some(&home.join("attachments/own")));
        for path in [
            "../.banz/token",
            "link/data",
            "link/../token",
            "gone/../link/data",
            "../.banz/attachments/other",
            "../.banz/worktrees/../token",
        ] {
            assert!(reach.is_private(path), "{path}");
        }
        for path in ["", "..", "../.banz-other", "../.banz/worktrees/a/b", "../.banz/attachments/own/a"] {
            assert!(!reach.is_private(path), "{path}");
        }
        assert_eq!(["", "..", "link"].map(|path| reach.leads_to_private(path)), [false, true, true]);
        let commands = ["cat <'../.banz'/token", "ls ../.banz/worktrees/a", "echo .banz"];
        assert_eq!(commands.map(|command| reach.is_private_named_in(command)), [true, false, false]);
    }
}
