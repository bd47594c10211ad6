//! Looking for a folder to give an agent.

use super::existing_folder;
use crate::home::file_fault;
use crate::locale::Result;
use crate::model::reply::FolderView;

const FOLDERS_MAX: usize = 2000;

/// It blocks.
pub fn browse(written: &str) -> Result<FolderView> {
    let path: std::path::PathBuf = existing_folder(written)?.components().collect();
    let entries = path.read_dir().map_err(file_fault(&path))?.flatten().filter(|entry| entry.path().is_dir());
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let mut folders: Vec<_> = names.take(FOLDERS_MAX + 1).collect();
    let cut = folders.len() > FOLDERS_MAX;
    folders.sort_by_cached_key(|name| (name.starts_with('.'), name.to_lowercase()));
    folders.truncate(FOLDERS_MAX);
    let parent = path.parent().map(|parent| parent.display().to_string());
    Ok(FolderView { path: path.display().to_string(), parent, folders, cut })
}
