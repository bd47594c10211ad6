//! Builds the workbench into `web/dist`, from where it is embedded.

use std::path::Path;
use std::process::Command;

const SOURCES: [&str; 6] =
    ["web/src", "web/public", "web/index.html", "web/vite.config.ts", "web/package-lock.json", "locales"];

fn main() {
    order_functions();
    if Path::new("web/package.json").exists() {
        build_workbench();
    } else if !Path::new("web/dist").exists() {
        println!("cargo::error=This package was made before the workbench was built. Make it with scripts/release.");
    }
}

fn build_workbench() {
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

/// For idle memory. Not every linker reads such a script, so one that the user has chosen is left alone.
fn order_functions() {
    let variable = |name| std::env::var(name).unwrap_or_default();
    let is_usual_linker = variable("RUSTC_LINKER").is_empty() && !variable("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if variable("PROFILE") == "release" && variable("TARGET") == "x86_64-unknown-linux-gnu" && is_usual_linker {
        println!("cargo::rerun-if-changed=config/start.ld");
        println!("cargo::rustc-link-arg-bins=-T{}/config/start.ld", variable("CARGO_MANIFEST_DIR"));
    }
}

fn npm(arguments: &[&str]) -> Result<(), String> {
    let run =
        Command::new("npm").args(arguments).current_dir("web").output().map_err(|error| format!("npm: {error}"))?;
    if run.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&run.stderr).into()) }
}
