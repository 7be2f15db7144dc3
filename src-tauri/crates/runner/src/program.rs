//! Running a program that a person named: JSON on its standard input, no shell, a deadline, and nothing left behind.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use backsight_record::words::clipped;
use backsight_record::{Error, Name, Progress, Result, digest};
use process_wrap::std::CommandWrap;
use serde_json::Value;
use sha2::{Digest, Sha256};

const MOST_OUTPUT_BYTES: u64 = 16 << 20;
const MOST_HASHED_BYTES: u64 = 256 << 20;
const KEPT_OF_ERRORS: usize = 4 << 10;
/// How long to wait for the rest of its output after it has exited.
const DRAINING: Duration = Duration::from_secs(2);
const SOURCE_EXTENSIONS: [&str; 13] =
    ["py", "js", "mjs", "cjs", "ts", "sh", "rb", "r", "jl", "jar", "php", "pl", "ps1"];
/// What is tried after a program's name. On Windows, tools such as `npx` are batch files.
const PROGRAM_ENDINGS: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ".bat", ""] } else { &[""] };

/// Else each program that the window starts would flash a console.
#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

const NO_SHELL: &str = "Give the program and each argument separately. No shell reads them.";

fn is_source(word: &str) -> bool {
    Path::new(word)
        .extension()
        .is_some_and(|given| SOURCE_EXTENSIONS.iter().any(|known| given.eq_ignore_ascii_case(known)))
}

fn hash_of_file(file: &str) -> Option<String> {
    let about = Path::new(file).metadata().ok()?;
    if !about.is_file() || about.len() >= MOST_HASHED_BYTES {
        return None;
    }
    Some(hex::encode(Sha256::digest(std::fs::read(file).ok()?)))
}

pub enum Ending {
    Printed(String),
    /// It crashed or timed out, and why.
    Failed(String),
    Cancelled,
}

pub struct Program<'a> {
    name: &'a str,
    arguments: &'a [String],
}

fn read_in_background(mut pipe: impl Read + Send + 'static, read: fn(&mut dyn Read) -> Vec<u8>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || sender.send(read(&mut pipe)));
    receiver
}

fn start_of(pipe: &mut dyn Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    pipe.take(MOST_OUTPUT_BYTES + 1).read_to_end(&mut bytes).ok();
    bytes
}

fn end_of(pipe: &mut dyn Read) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut chunk = [0; KEPT_OF_ERRORS];
    while let Ok(length @ 1..) = pipe.read(&mut chunk) {
        kept.extend_from_slice(&chunk[..length]);
        kept.drain(..kept.len().saturating_sub(KEPT_OF_ERRORS));
    }
    kept
}

impl<'a> Program<'a> {
    pub fn new(command: &'a [String]) -> Result<Self> {
        let (name, arguments) = command
            .split_first()
            .filter(|(name, _)| !name.trim().is_empty())
            .ok_or_else(|| Error::usage("No program was named."))?;
        Ok(Self { name, arguments })
    }

    fn file(&self) -> Option<PathBuf> {
        let at = |place: PathBuf| {
            let ending_in = |ending: &&str| {
                let mut file = place.clone();
                file.as_mut_os_string().push(ending);
                file
            };
            PROGRAM_ENDINGS.iter().map(ending_in).find(|file| file.is_file())
        };
        if self.name.contains(std::path::is_separator) {
            return at(PathBuf::from(self.name));
        }
        let folders = std::env::var_os("PATH").unwrap_or_default();
        std::env::split_paths(&folders).find_map(|folder| at(folder.join(self.name)))
    }

    /// Fails if there is no such program, so that a slip of the hand leaves no plan in the record.
    pub fn find(&self) -> Result<()> {
        let absent = |name: &str| Error::usage(format!("Cannot start the agent: there is no {name}.")).hint(NO_SHELL);
        if self.file().is_none() {
            return Err(absent(self.name));
        }
        if let Some(script) = self.arguments.first()
            && is_source(script)
            && !script.contains(['=', ' '])
            && !Path::new(script).exists()
        {
            return Err(absent(script.as_str()));
        }
        Ok(())
    }

    /// A hash of its words, and of those that are its own source files. What those files import is not in it.
    pub fn version(&self) -> Name {
        let files =
            std::iter::once(self.name).chain(self.arguments.iter().map(String::as_str).filter(|word| is_source(word)));
        digest(&(self.name, self.arguments, files.map(hash_of_file).collect::<Vec<_>>()))
    }

    /// `Err` only if it cannot be started, which is no fault of the system under test.
    pub fn call(&self, input: &Value, allowed: Duration, progress: &Progress) -> Result<Ending> {
        // Left to itself, Windows would look only for an `.exe`.
        let found = if cfg!(windows) { self.file() } else { None };
        let mut command = CommandWrap::with_new(found.as_deref().unwrap_or(Path::new(self.name)), |command| {
            command
                .args(self.arguments)
                .env_remove("BACKSIGHT_STORE")
                .env_remove("BACKSIGHT_KEY")
                .env_remove("PGPASSWORD")
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
        });
        // Whatever it starts is stopped with it.
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject).wrap(process_wrap::std::CreationFlags(CREATE_NO_WINDOW));
        let mut child = command
            .spawn()
            .map_err(|cause| Error::usage(format!("Cannot start {}: {cause}.", self.name)).hint(NO_SHELL))?;
        let began = Instant::now();
        let line = format!("{input}\n");
        if let Some(mut pipe) = child.stdin().take() {
            // A program need not read its input.
            std::thread::spawn(move || pipe.write_all(line.as_bytes()).ok());
        }
        let output = child.stdout().take().map(|pipe| read_in_background(pipe, start_of));
        let errors = child.stderr().take().map(|pipe| read_in_background(pipe, end_of));
        let status = loop {
            match child.try_wait() {
                Ok(None) if began.elapsed() < allowed && !progress.is_cancelled() => {
                    std::thread::sleep(Duration::from_millis(2))
                }
                ended => break ended.ok().flatten(),
            }
        };
        child.start_kill().ok();
        child.wait().ok();
        let [output, errors] = [output, errors].map(|pipe| pipe.and_then(|pipe| pipe.recv_timeout(DRAINING).ok()));
        let errors = String::from_utf8_lossy(&errors.unwrap_or_default()).into_owned();
        let last_words = errors
            .lines()
            .rfind(|line| !line.trim().is_empty())
            .map(|line| format!(": {}", clipped(line.trim(), 500)))
            .unwrap_or_default();
        Ok(match (status, output) {
            (None, _) if progress.is_cancelled() => Ending::Cancelled,
            (_, Some(output)) if output.len() as u64 > MOST_OUTPUT_BYTES => {
                Ending::Failed("It printed more than the limit of 16 MiB".to_owned())
            }
            (None, _) => Ending::Failed("It timed out".to_owned()),
            (Some(status), _) if !status.success() => Ending::Failed(format!("It ended with {status}{last_words}")),
            (_, None) => Ending::Failed("It left something running that holds its output open".to_owned()),
            (_, Some(output)) => Ending::Printed(String::from_utf8_lossy(&output).into_owned()),
        })
    }
}
