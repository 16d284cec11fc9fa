//! One worker process, seen from the service.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Duration;
use std::{fmt, fs, io};

use serde::de::DeserializeOwned;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use crate::config::Limits;
use crate::job::{Reply, frame};
use crate::worker::Settings;

/// How often a busy worker's memory is measured. An address-space limit would not do as the cap:
/// thread stacks and the allocator reserve far more than they touch.
const MEMORY_POLL: Duration = Duration::from_millis(20);

/// Killed when dropped.
pub struct Worker {
    child: Child,
    input: ChildStdin,
    output: ChildStdout,
}

/// Why a worker gave no reply.
#[derive(Debug)]
pub enum Failure {
    Time,
    Memory,
    /// It outran the short lane while the long one was full.
    Displaced,
    Killed,
    Crashed(String),
    Unstarted(io::Error),
}

impl Worker {
    /// Starts this program again as a worker. Also returns what it says of its sandbox.
    pub async fn spawn(settings: &Settings) -> Result<(Self, String), Failure> {
        // This path names the running program even after an upgrade has replaced its file.
        let mut child = Command::new("/proc/self/exe")
            .arg0("gimlet")
            .arg("worker")
            .env_clear()
            // Ctrl-C is for the service, which then drains.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .map_err(Failure::Unstarted)?;
        let input = child.stdin.take().expect("piped");
        let output = child.stdout.take().expect("piped");
        let mut worker = Self { child, input, output };
        let sandbox = worker.ask(frame(settings), &settings.limits).await?;
        Ok((worker, sandbox))
    }

    /// Sends a framed job and waits for the reply, under the memory cap.
    pub async fn exchange(&mut self, job: Vec<u8>, limits: &Limits) -> Result<Reply, Failure> {
        let pid = self.child.id();
        let watch_memory = async {
            loop {
                tokio::time::sleep(MEMORY_POLL).await;
                if resident_bytes(pid) > Some(limits.max_memory) {
                    return Failure::Memory;
                }
            }
        };
        tokio::select! {
            reply = self.ask(job, limits) => reply,
            failure = watch_memory => Err(failure),
        }
    }

    pub fn memory(&self) -> u64 {
        resident_bytes(self.child.id()).unwrap_or(0)
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    async fn ask<T: DeserializeOwned>(
        &mut self,
        question: Vec<u8>,
        limits: &Limits,
    ) -> Result<T, Failure> {
        let exchange = async {
            self.input.write_all(&question).await?;
            drop(question);
            let length = self.output.read_u64_le().await?;
            io::Result::Ok(if length <= limits.max_memory {
                let mut answer = vec![0; length as usize];
                self.output.read_exact(&mut answer).await?;
                postcard::from_bytes(&answer).ok()
            } else {
                None
            })
        };
        match exchange.await {
            Ok(answer) => {
                answer.ok_or_else(|| Failure::Crashed("it sent a garbled reply".to_owned()))
            }
            Err(_) => Err(self.cause_of_death().await),
        }
    }

    async fn cause_of_death(&mut self) -> Failure {
        let mut last_words = String::new();
        if let Some(stderr) = self.child.stderr.take() {
            let _ = stderr.take(4096).read_to_string(&mut last_words).await;
        }
        match self.child.wait().await {
            _ if last_words.contains("memory allocation of") => Failure::Memory,
            Ok(status) if matches!(status.signal(), Some(libc::SIGKILL | libc::SIGTERM)) => {
                Failure::Killed
            }
            Ok(status) => Failure::Crashed(format!("{status} {}", last_words.trim())),
            Err(error) => Failure::Crashed(error.to_string()),
        }
    }
}

fn resident_bytes(pid: Option<u32>) -> Option<u64> {
    let pages = fs::read_to_string(format!("/proc/{}/statm", pid?)).ok()?;
    Some(pages.split(' ').nth(1)?.parse::<u64>().ok()? * rustix::param::page_size() as u64)
}

impl Failure {
    /// The value of the `cause` label in the metrics.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Displaced => "displaced",
            Self::Killed => "killed",
            Self::Crashed(_) => "crashed",
            Self::Unstarted(_) => "unstarted",
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Time => f.write_str("the compilation took too long"),
            Self::Memory => f.write_str("the compilation needed too much memory"),
            Self::Displaced => f.write_str("the compilation made way for shorter ones"),
            Self::Killed => f.write_str("the worker was killed"),
            Self::Crashed(how) => write!(f, "the worker crashed: {how}"),
            Self::Unstarted(error) => write!(f, "no worker could be started: {error}"),
        }
    }
}
