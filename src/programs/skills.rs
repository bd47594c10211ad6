//! Where programs look for skills: in `.agents/skills`, and in `skills` in a folder of their `own`.

use std::path::{Path, PathBuf};

/// Programs look no deeper.
const DEPTH_MAX: usize = 8;

/// The user's, and those of `folder`.
pub fn folders(folder: &Path, own: &str) -> Vec<PathBuf> {
    let home = std::env::home_dir();
    folder.ancestors().chain(home.as_deref()).flat_map(|root| under(root, own)).collect()
}

/// The skills that come with `folder`, for a program that loads them even from one that isn't
/// trusted. It blocks.
pub fn brought_by(folder: &Path, own: &str) -> Vec<String> {
    let home = std::env::home_dir().unwrap_or_default();
    let roots = folder.ancestors().take_while(|root| !home.starts_with(root)).flat_map(|root| under(root, own));
    let files = roots.flat_map(|root| walkdir::WalkDir::new(root).max_depth(DEPTH_MAX).follow_links(true)).flatten();
    let is_skill = |file: &walkdir::DirEntry| {
        file.file_name() == "SKILL.md" || file.depth() == 1 && file.path().extension().is_some_and(|it| it == "md")
    };
    files.filter(is_skill).map(|file| file.path().to_string_lossy().into_owned()).collect()
}

fn under(root: &Path, own: &str) -> [PathBuf; 2] {
    [".agents", own].map(|name| root.join(name).join("skills"))
}
