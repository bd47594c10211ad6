//! A command that keeps running while a test reads its output and types at it.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use super::{PATIENCE, until};

pub struct Terminal {
    child: Child,
    screen: Arc<Mutex<Vec<u8>>>,
}

impl Terminal {
    pub fn open(mut command: Command) -> Self {
        let (mut output, writer) = std::io::pipe().unwrap();
        let child = command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let screen = Arc::<Mutex<Vec<u8>>>::default();
        let shown = screen.clone();
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = output.read(&mut buffer) {
                shown.lock().unwrap().extend(&buffer[..count]);
            }
        });
        Self { child, screen }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn screen(&self) -> String {
        String::from_utf8_lossy(&self.screen.lock().unwrap()).into()
    }

    #[track_caller]
    pub fn expect(&self, part: &str) {
        let began = std::time::Instant::now();
        until(part, || {
            assert!(began.elapsed() < PATIENCE.mul_f32(0.9), "expected {part:?} in:\n{}", self.screen());
            self.screen().contains(part).then_some(())
        });
    }

    pub fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// Closes its input, and returns whether it then succeeded.
    pub fn finish(&mut self) -> bool {
        self.child.stdin = None;
        until("the command to end", || self.child.try_wait().unwrap()).success()
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
