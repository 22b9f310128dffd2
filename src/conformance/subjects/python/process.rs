//! One worker process, which may crash or hang at any moment.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::conformance::model::HostArray;

macro_rules! modules {
    ($($name:literal)*) => {
        &[
            ("xparray_worker", ""),
            $((concat!("xparray_worker.", $name), include_str!(concat!("worker/", $name, ".py"))),)*
        ]
    };
}

/// The worker's package, with each module after those that it imports.
const MODULES: &[(&str, &str)] = modules!("errors" "channel" "elements" "devices" "transfer" "encoding" "profile" "calls" "main");

/// What the worker writes first. Anything before it was printed while Python started.
const GREETING: &[u8] = b"\0xparray worker\0";

/// How much of a dead worker's output is quoted.
const LAST_WORDS: u64 = 1000;

pub(super) struct Request {
    pub json: String,
    pub arrays: Vec<HostArray>,
}

pub(super) struct Reply {
    pub json: Vec<u8>,
    pub elements: Vec<u8>,
}

/// Why there is no reply. The process is of no further use.
pub(super) enum Loss {
    Ended(String),
    TimedOut,
}

#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    requests: Sender<Request>,
    replies: Receiver<Reply>,
    /// What the subject has printed during the present call.
    output: File,
}

impl Process {
    pub fn spawn(interpreter: &OsStr, module: &str, device: Option<&str>) -> io::Result<Process> {
        let output = tempfile::tempfile()?;
        let mut command = Command::new(interpreter);
        // Ctrl-C is for the suite, which ends its workers when it has written its reports.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command
            .args(["-u", "-c", include_str!("worker/boot.py"), module])
            .args(device)
            .env("PYTHONHASHSEED", "0")
            // The subject keeps its threads, but idle ones must not spin on the other workers' cores.
            .envs([("OPENBLAS_THREAD_TIMEOUT", "4"), ("OMP_WAIT_POLICY", "passive")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(output.try_clone()?)
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (stdin, stdout) = pipes.expect("both were piped above");
        let (requests, pending) = mpsc::channel();
        let (answered, replies) = mpsc::channel();
        let process = Process { child, requests, replies, output };
        // Pipes have no timeouts, so a thread of their own waits on them.
        thread::Builder::new().spawn(move || relay(stdin, stdout, &pending, &answered))?;
        Ok(process)
    }

    pub fn ask(&mut self, request: Request, timeout: Duration) -> Result<Reply, Loss> {
        if self.output.stream_position().is_ok_and(|position| position > 0) {
            // Failing to forget old output only makes a crash's message longer.
            let _ = self.output.set_len(0).and_then(|()| self.output.rewind());
        }
        match self.requests.send(request) {
            Ok(()) => self.receive(timeout),
            Err(_) => Err(self.ending()),
        }
    }

    pub fn receive(&mut self, timeout: Duration) -> Result<Reply, Loss> {
        loop {
            match self.replies.recv_timeout(timeout) {
                Ok(sign_of_life) if sign_of_life.json.is_empty() => {}
                Ok(reply) => return Ok(reply),
                Err(RecvTimeoutError::Timeout) => return Err(Loss::TimedOut),
                Err(RecvTimeoutError::Disconnected) => return Err(self.ending()),
            }
        }
    }

    fn ending(&mut self) -> Loss {
        // The pipes close a moment before the exit status is there.
        let started = Instant::now();
        let how = loop {
            match self.child.try_wait() {
                Ok(Some(status)) => break format!("ended ({status})"),
                Ok(None) if started.elapsed().as_secs() < 5 => {
                    thread::sleep(Duration::from_millis(2));
                }
                _ => break "closed its pipes".into(),
            }
        };
        let words = self.last_words().unwrap_or_default();
        Loss::Ended(format!("the interpreter {how}\n{words}").trim_end().into())
    }

    fn last_words(&mut self) -> io::Result<String> {
        let length = self.output.metadata()?.len();
        self.output.seek(SeekFrom::Start(length.saturating_sub(LAST_WORDS)))?;
        let mut bytes = Vec::new();
        (&self.output).take(LAST_WORDS).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // An error here means that it has ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Passes messages on until either side goes away.
fn relay(
    stdin: ChildStdin,
    stdout: ChildStdout,
    requests: &Receiver<Request>,
    replies: &Sender<Reply>,
) -> io::Result<()> {
    let (mut stdin, mut stdout) = (BufWriter::new(stdin), BufReader::new(stdout));
    writeln!(stdin, "{}", serde_json::json!(MODULES)).and_then(|()| stdin.flush())?;
    let mut seen = Vec::new();
    while !seen.ends_with(GREETING) {
        if stdout.read_until(0, &mut seen)? == 0 {
            return Ok(());
        }
    }
    loop {
        let reply = read_reply(&mut stdout)?;
        let is_final = !reply.json.is_empty();
        replies.send(reply).map_err(io::Error::other)?;
        if is_final {
            write_request(&mut stdin, &requests.recv().map_err(io::Error::other)?)?;
        }
    }
}

fn write_request(pipe: &mut impl Write, Request { json, arrays }: &Request) -> io::Result<()> {
    for length in [json.len(), arrays.iter().map(|array| array.bytes().len()).sum()] {
        pipe.write_all(&(length as u64).to_le_bytes())?;
    }
    pipe.write_all(json.as_bytes())?;
    arrays.iter().try_for_each(|array| pipe.write_all(array.bytes()))?;
    pipe.flush()
}

fn read_reply(pipe: &mut impl Read) -> io::Result<Reply> {
    let mut lengths = [[0; 8]; 2];
    pipe.read_exact(lengths.as_flattened_mut())?;
    let [json, elements] = lengths.map(u64::from_le_bytes).map(|length| {
        // A length from a corrupted worker must not be trusted with an allocation.
        let mut bytes = Vec::with_capacity(length.min(1 << 26) as usize);
        let read = pipe.by_ref().take(length).read_to_end(&mut bytes)?;
        if read as u64 == length { Ok(bytes) } else { Err(io::Error::other("cut short")) }
    });
    Ok(Reply { json: json?, elements: elements? })
}
