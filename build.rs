//! Builds the workbench into `web/dist`, from where it is embedded.

use std::path::Path;
use std::process::Command;

const SOURCES: [&str; 6] =
    ["web/src", "web/public", "web/index.html", "web/vite.config.ts", "web/package-lock.json", "locales"];

fn main() {
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
    }
    let changed = |path: &str| Path::new(path).metadata().and_then(|file| file.modified()).ok();
    let is_installed = changed("web/node_modules/.package-lock.json") >= changed("web/package-lock.json");
    let install = if is_installed { Ok(()) } else { npm(&["ci", "--ignore-scripts", "--no-audit", "--no-fund"]) };
    if let Err(cause) = install.and_then(|()| npm(&["run", "build"])) {
        println!("cargo::error=The workbench can't be built. That needs npm and Node.js 20.19 or later.");
        cause.lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn npm(arguments: &[&str]) -> Result<(), String> {
    let run =
        Command::new("npm").args(arguments).current_dir("web").output().map_err(|error| format!("npm: {error}"))?;
    if run.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&run.stderr).into()) }
}
