//! One run of a program, from its start until nothing that it started is left.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::process::Stdio;
use std::time::{Duration, Instant};

use futures_util::{FutureExt, StreamExt};
use rustix::process::{Pid, Signal};
use tokio::io::{AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::unix::pipe;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_stream::wrappers::ReceiverStream;
use tokio_util::bytes::{Buf, Bytes, BytesMut};
use tokio_util::codec::FramedRead;

use super::driver::{Dialect, Output, Prepared};
use super::family::{Family, GRACE};
use super::journal::{Journal, PAUSE_MIN};
use super::lines::{Lines, Oversized};
use super::reach::Reach;
use super::{Launch, Programs, diff, existing_folder};
use crate::home::unblock;
use crate::locale::{Fault, Result};
use crate::model::event::{Ask, Body};
use crate::model::session::{Order, Report};
use crate::phrase;

/// A longer line is skipped, with a notice.
const LINE_BYTES_MAX: usize = 64 << 20;
/// Lines that are ready go to the session together, up to about this size.
const BURST_BYTES: usize = 64 << 10;
const STDERR_TAIL_BYTES: usize = 2 << 10;
/// A child of the program may hold its pipes open, so their end isn't waited for.
const LAST_WORDS: Duration = Duration::from_millis(50);

const JOURNAL_LAG_MAX: Duration = Duration::from_secs(1);

type Reports = ReceiverStream<Vec<Report>>;

/// Dropping it stops the program.
pub struct Running {
    /// Bounded by the session, which orders one thing for each that the program or a person asks.
    orders: mpsc::UnboundedSender<Order>,
}

impl Running {
    pub fn order(&self, order: Order) {
        _ = self.orders.send(order);
    }
}

impl Programs {
    /// The reports end with [`Report::Exited`], also if it couldn't start. While they aren't
    /// read, the program waits.
    pub fn start(&self, launch: Result<Launch>) -> (Running, Reports) {
        let (running, reports, run) = self.plan_run(launch);
        // Beside the actors, so that a report reaches its session without a trip through the runtime.
        tokio::task::spawn_local(run);
        (running, reports)
    }

    pub(super) fn plan_run(&self, launch: Result<Launch>) -> (Running, Reports, impl Future<Output = ()> + use<>) {
        let (orders, mut inbox) = mpsc::unbounded_channel();
        let (reports, outbox) = mpsc::channel(1);
        let programs = self.clone();
        let whole = async move {
            let run = async {
                let mut launch = launch?;
                let program = launch.engine.program.clone();
                _ = reports.send(vec![Report::Mode(launch.mode)]).await;
                let prepared = async {
                    if let Some(worktree) = launch.worktree.clone().filter(|_| launch.trust) {
                        programs.check_out(worktree).await?;
                    }
                    programs.skills_off(&launch).await
                };
                launch.skills_off = tokio::select! {
                    biased;
                    off = prepared => off?,
                    // No order comes before it is ready, but it can be stopped.
                    _ = inbox.recv() => return Ok(phrase!("turn-cut")),
                };
                match programs.spawn(launch).await?.attend(inbox, &reports).await {
                    Ending { cause, at_start: true } => Ok(programs.age_as_cause(&program).await.unwrap_or(cause)),
                    Ending { cause, .. } => Ok(cause),
                }
            };
            // Its session has to hear of the end, even if a driver panics.
            let ended = AssertUnwindSafe(run).catch_unwind().await;
            let (Ok(cause) | Err(cause)) = ended.unwrap_or_else(|_| Err(phrase!("turn-cut")));
            _ = reports.send(vec![Report::Exited(cause)]).await;
        };
        (Running { orders }, ReceiverStream::new(outbox), whole)
    }

    async fn spawn(&self, mut launch: Launch) -> Result<Process> {
        let family = self.families.found(launch.session).await?;
        let (this, program, scratch) = (self.clone(), launch.engine.program.clone(), family.scratch());
        let folder = launch.folder.to_string_lossy().into_owned();
        let prepare = move || {
            this.check_mode(&launch.engine.program, launch.mode)?;
            let (mut command, profile) = this.resolve(&launch.engine)?;
            command.current_dir(existing_folder(&launch.folder.to_string_lossy())?).process_group(0);
            let driver = &this.known(&launch.engine.program)?.driver;
            let reach = Reach::new(&launch.folder, this.home.path(), launch.attachments.as_deref());
            launch.reach = reach.clone();
            driver.prepare(&mut command, launch, profile.as_ref(), &scratch).map(|prepared| (command, reach, prepared))
        };
        let (mut command, reach, Prepared { dialect, side }) = unblock(prepare).await?;
        family.adopt(&mut command);
        // On this thread, which lives as long as the node: the parent-death signal follows it.
        let mut child = tokio::process::Command::from(command)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .map_err(|error| phrase!("program-unstartable", program = program, detail = error))?;
        Ok(Process {
            stdin: child.stdin.take(),
            side: side.and_then(|side| pipe::Sender::from_owned_fd(side.into()).ok()),
            journal: None,
            ready: false,
            stdout: FramedRead::with_capacity(
                child.stdout.take().expect("it is piped"),
                Lines::new(LINE_BYTES_MAX),
                16 << 10,
            ),
            stderr: child.stderr.take().expect("it is piped"),
            child,
            family,
            folder,
            reach,
            dialect,
            output: Output::default(),
            stderr_tail: Vec::new(),
        })
    }
}

struct Process {
    child: Child,
    family: Family,
    folder: String,
    reach: Reach,
    stdin: Option<ChildStdin>,
    side: Option<pipe::Sender>,
    journal: Option<Journal>,
    ready: bool,
    stdout: FramedRead<ChildStdout, Lines>,
    stderr: ChildStderr,
    dialect: Box<dyn Dialect>,
    output: Output,
    stderr_tail: Vec<u8>,
}

struct Ending {
    cause: Fault,
    /// It ended by itself, and before it was ready.
    at_start: bool,
}

impl Process {
    async fn attend(
        mut self,
        mut orders: mpsc::UnboundedReceiver<Order>,
        reports: &mpsc::Sender<Vec<Report>>,
    ) -> Ending {
        self.dialect.open(&mut self.output);
        let mut stderr_open = true;
        loop {
            if let Some(source) = self.output.journal.take() {
                self.journal = Some(Journal::open(source).await);
            }
            if self.journal.is_some() && matches!(self.output.reports.last(), Some(Report::TurnEnded(_))) {
                // What a turn spent has to be known before the next can begin.
                self.read_journal_while(|dialect| dialect.is_ahead_of_journal()).await;
                self.output.reports.sort_by_key(|report| !matches!(report, Report::Spent(_)));
            }
            if self.dialect.holds_a_request() {
                self.read_journal_while(|dialect| dialect.holds_a_request()).await;
                self.dialect.refuse_held_requests(&mut self.output);
            }
            self.report(reports).await;
            tokio::select! {
                biased;
                Some(()) = write_some(&mut self.stdin, &mut self.output.stdin) => {}
                Some(()) = write_some(&mut self.side, &mut self.output.side) => {}
                order = orders.recv() => match order {
                    Some(order) => self.obey(order),
                    None => break,
                },
                () = Journal::due(&self.journal) => self.read_journal().await,
                line = self.stdout.next() => match line {
                    Some(Ok(line)) => self.hear_burst(line),
                    None | Some(Err(_)) => break,
                },
                open = read_tail(&mut self.stderr, &mut self.stderr_tail), if stderr_open => stderr_open = open,
                _ = self.child.wait() => break,
            }
        }
        Ending { at_start: !self.ready && !orders.is_closed(), cause: self.finish(reports).await }
    }

    async fn finish(mut self, reports: &mpsc::Sender<Vec<Report>>) -> Fault {
        self.family.note_members().await;
        if let Some(pid) = self.child.id().and_then(|pid| Pid::from_raw(pid.cast_signed())) {
            _ = rustix::process::kill_process(pid, Signal::TERM);
        }
        let status = {
            let mut last_words = pin!(async {
                while let Some(Ok(line)) = self.stdout.next().await {
                    hear(&mut *self.dialect, line, &mut self.output);
                }
                while read_tail(&mut self.stderr, &mut self.stderr_tail).await {}
            });
            _ = timeout(GRACE, async {
                tokio::select! {
                    () = &mut last_words => drop(self.child.wait().await),
                    _ = self.child.wait() => drop(timeout(LAST_WORDS, &mut last_words).await),
                }
            })
            .await;
            _ = self.child.start_kill();
            self.child.wait().await
        };
        self.read_journal().await;
        self.report(reports).await;
        self.family.end().await;
        let detail = String::from_utf8_lossy(&self.stderr_tail);
        match status.map(|status| (status.code(), status.signal())).unwrap_or_default() {
            (_, Some(signal)) => phrase!("program-killed", signal = signal, detail = detail.trim()),
            (code, None) => phrase!("program-exited", code = code.unwrap_or(-1), detail = detail.trim()),
        }
    }

    fn obey(&mut self, order: Order) {
        match order {
            // Some programs would fail the turn and forget the message, and others go on without a folder.
            Order::Prompt(_) if let Err(cause) = existing_folder(&self.folder) => {
                self.output.reports.extend([Report::Returned, Report::Failed(cause)]);
            }
            order => self.dialect.obey(order, &mut self.output),
        }
    }

    async fn read_journal_while(&mut self, is_behind: fn(&dyn Dialect) -> bool) {
        let began = Instant::now();
        while is_behind(&*self.dialect) && began.elapsed() < JOURNAL_LAG_MAX {
            tokio::time::sleep(PAUSE_MIN).await;
            self.read_journal().await;
        }
    }

    async fn read_journal(&mut self) {
        if let Some(journal) = &mut self.journal {
            journal.read().await.iter().for_each(|line| self.dialect.hear_journal(line, &mut self.output));
        }
    }

    fn hear_burst(&mut self, first: Line) {
        self.journal.iter_mut().for_each(Journal::expect_more);
        let mut bytes = hear(&mut *self.dialect, first, &mut self.output);
        while bytes < BURST_BYTES
            && !self.stdout.read_buffer().is_empty()
            && let Some(Some(Ok(line))) = self.stdout.next().now_or_never()
        {
            bytes += hear(&mut *self.dialect, line, &mut self.output);
        }
    }

    async fn report(&mut self, reports: &mpsc::Sender<Vec<Report>>) {
        for report in &mut self.output.reports {
            if let Report::Asked { ask: Ask::Tool(call), .. } = report
                && diff::is_whole_file(call)
            {
                let (asked, reach) = (call.clone(), self.reach.clone());
                let diff = unblock(move || diff::against_the_file(&asked, &reach)).await;
                diff.into_iter().for_each(|diff| call.diff = diff);
            }
        }
        if !self.output.reports.is_empty() {
            self.ready = self.ready || self.output.reports.contains(&Report::Ready);
            _ = reports.send(std::mem::take(&mut self.output.reports)).await;
        }
    }
}

type Line = Result<Bytes, Oversized>;

/// Returns the line's size.
fn hear(dialect: &mut dyn Dialect, line: Line, output: &mut Output) -> usize {
    match line {
        Ok(line) => {
            dialect.hear(&line, output);
            line.len() + 1
        }
        Err(Oversized) => {
            output.reports.push(Report::Said(Body::Notice(phrase!("line-too-long", max = LINE_BYTES_MAX))));
            LINE_BYTES_MAX
        }
    }
}

/// `None` if there is nothing to write, or nowhere. Safe to cancel.
async fn write_some(pipe: &mut Option<impl AsyncWrite + Unpin>, bytes: &mut BytesMut) -> Option<()> {
    match pipe.as_mut().filter(|_| !bytes.is_empty())?.write(bytes).await {
        // Gives back the room that an image took.
        Ok(count) if count == bytes.len() => *bytes = BytesMut::new(),
        Ok(count) => bytes.advance(count),
        Err(_) => *pipe = None,
    }
    Some(())
}

/// Returns whether the pipe is still open.
async fn read_tail(stderr: &mut ChildStderr, tail: &mut Vec<u8>) -> bool {
    tail.reserve(STDERR_TAIL_BYTES);
    let open = matches!(stderr.read_buf(tail).await, Ok(1..));
    tail.drain(..tail.len().saturating_sub(STDERR_TAIL_BYTES));
    open
}
