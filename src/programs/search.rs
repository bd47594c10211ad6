//! Finding a program as the user's terminal would, also from a node that a service manager started.

use std::env;
use std::ffi::OsString;
use std::io::{Read, Seek};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const SHELL_TIMEOUT: Duration = Duration::from_secs(5);
/// A profile can print things of its own before and after.
const MARK: u8 = 0x1e;

/// It blocks. The error is the `PATH` that was searched.
pub fn command(name: &Path) -> Result<Command, OsString> {
    if let Ok(found) = which::which(name) {
        return Ok(Command::new(found));
    }
    let paths = [env::var_os("PATH"), login_path()];
    let path = env::join_paths(paths.iter().rev().flatten().flat_map(env::split_paths)).unwrap_or_default();
    let mut command = Command::new(which::which_in(name, Some(&path), "/").map_err(|_| path.clone())?);
    // Its interpreter and the user's tools are likely to be there too.
    command.env("PATH", path);
    Ok(command)
}

fn login_path() -> Option<OsString> {
    // Not a pipe, which something that the profile starts could hold open.
    let mut output = tempfile::tempfile().ok()?;
    let mut shell = Command::new(env::var_os("SHELL").unwrap_or("/bin/sh".into()));
    shell.args(["-l", "-c", r"printf '\036'; printenv PATH; printf '\036'"]);
    let mut shell = shell.stdin(Stdio::null()).stdout(output.try_clone().ok()?).stderr(Stdio::null()).spawn().ok()?;
    let began = Instant::now();
    while shell.try_wait().ok()?.is_none() {
        if began.elapsed() > SHELL_TIMEOUT {
            _ = shell.kill();
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    let mut printed = Vec::new();
    output.rewind().and_then(|()| output.read_to_end(&mut printed)).ok()?;
    Some(OsString::from_vec(printed.split(|&byte| byte == MARK).nth(1)?.trim_ascii_end().into()))
}
