//! `banz node service`: a systemd user unit, or on macOS a launchd agent.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::args::Service;
use super::{Cli, Result};
use crate::home::{Home, file_fault, replace_file};
use crate::model::reply::Done;
use crate::phrase;
use crate::platform::{SERVICE_MANAGER, ServiceManager};

const IS_LAUNCHD: bool = matches!(SERVICE_MANAGER, ServiceManager::Launchd);

pub fn run(cli: &Cli, command: Service) -> Result {
    let (name, file) = place(&cli.home)?;
    let (path, domain) = (file.to_string_lossy(), format!("gui/{}", rustix::process::getuid().as_raw()));
    match command {
        Service::Install => {
            // The service's node would find the folder taken, and be restarted for ever.
            if !file.exists() {
                cli.home.lock().map_err(|fault| {
                    if fault.key() == "already-running" { phrase!("service-node-runs") } else { fault }
                })?;
            }
            let (banz, home) = (std::env::current_exe()?, cli.home.path().to_string_lossy());
            let words = [&*banz.to_string_lossy(), "--home", &home, "node", "run"];
            // A service manager's own is bare, and agents need the user's tools.
            let search = std::env::var("PATH").unwrap_or_default();
            let text = if IS_LAUNCHD { agent(&name, &words, &search, &cli.home.log()) } else { unit(&words, &search) };
            let earlier = std::fs::read(&file);
            replace_file(&file, text.as_bytes())?;
            let started = match IS_LAUNCHD {
                true => {
                    // It refuses a label that it has loaded.
                    _ = manage(&["bootout", &domain, &path]);
                    manage(&["bootstrap", &domain, &path])
                }
                false => {
                    [&["daemon-reload"][..], &["enable", &name], &["restart", &name]].into_iter().try_for_each(manage)
                }
            };
            started.inspect_err(|_| match earlier {
                Ok(earlier) => _ = replace_file(&file, &earlier[..]),
                Err(_) => _ = std::fs::remove_file(&file),
            })?;
            cli.out.report(&Done {}, |_| phrase!("service-installed", path = path))
        }
        Service::Uninstall if !file.exists() => Err(phrase!("no-service", path = path).into()),
        Service::Uninstall => {
            manage(&if IS_LAUNCHD { ["bootout", &domain, &path] } else { ["disable", "--now", &name] })?;
            std::fs::remove_file(&file).map_err(file_fault(&file))?;
            cli.out.report(&Done {}, |_| phrase!("service-removed"))
        }
    }
}

/// Each node's folder has a service of its own.
fn place(home: &Home) -> Result<(String, PathBuf)> {
    let user = std::env::home_dir().ok_or_else(|| phrase!("no-home"))?;
    let name = match home.path() {
        usual if usual == user.join(".banz") => "banz".into(),
        other => format!("banz-{}", &blake3::hash(other.as_os_str().as_encoded_bytes()).to_hex()[..8]),
    };
    let config = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let file = match IS_LAUNCHD {
        true => user.join(format!("Library/LaunchAgents/{name}.plist")),
        false => config.unwrap_or(user.join(".config")).join(format!("systemd/user/{name}.service")),
    };
    Ok((name, file))
}

fn manage(arguments: &[&str]) -> Result {
    let manager = if IS_LAUNCHD { "launchctl" } else { "systemctl" };
    let failed = |detail: &str| phrase!("service-failed", manager = manager, detail = detail.trim());
    let output = Command::new(manager).args((!IS_LAUNCHD).then_some("--user")).args(arguments).output();
    match output.map_err(|error| failed(&error.to_string()))? {
        output if output.status.success() => Ok(()),
        output => Err(failed(&String::from_utf8_lossy(&output.stderr)).into()),
    }
}

fn unit(words: &[&str], search: &str) -> String {
    let quoted = |word: &&str| {
        format!("\"{}\"", word.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n").replace('%', "%%"))
    };
    // The colon turns off `$` in the command. `mixed` lets the node end its programs itself.
    format!(
        "[Unit]\nDescription=banz\n\n[Service]\nExecStart=:{}\nEnvironment={}\nRestart=on-failure\nRestartSec=5\n\
         KillMode=mixed\n\n[Install]\nWantedBy=default.target\n",
        words.iter().map(quoted).collect::<Vec<_>>().join(" "),
        quoted(&&*format!("PATH={search}"))
    )
}

fn agent(name: &str, words: &[&str], search: &str, log: &Path) -> String {
    let string = |text: &str| {
        format!("<string>{}</string>", text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n<key>Label</key>{}\n\
         <key>ProgramArguments</key><array>{}</array>\n<key>RunAtLoad</key><true/>\n\
         <key>EnvironmentVariables</key><dict><key>PATH</key>{}</dict>\n\
         <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>\n<key>StandardErrorPath</key>{}\n</dict></plist>\n",
        string(name),
        words.iter().copied().map(string).collect::<String>(),
        string(search),
        string(&log.to_string_lossy())
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_one_argument() {
        let words = ["/my apps/banz", r#"/100%/"$a"<b>"#];
        assert!(unit(&words, "").contains(r#"ExecStart=:"/my apps/banz" "/100%%/\"$a\"<b>""#));
        assert!(
            agent("banz", &words, "", Path::new("log")).contains(r#"<string>/100%/"$a"&lt;b&gt;</string></array>"#)
        );
    }
}
