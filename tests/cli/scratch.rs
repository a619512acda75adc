//! A folder with the samples in `data/`, and a shell that has `gridbatch` on its path.

use std::{
    env, fs,
    io::Read,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;

/// The length comes from the library, so that a new puzzle cannot be left out.
pub const PUZZLES: [&str; gridbatch::Puzzle::ALL.len()] = ["killbots", "fenceposts", "knights"];

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(TempDir::new().unwrap());
        let copied = Command::new("cp").args(["-R", "data", "docs"]).arg(scratch.0.path()).status();
        assert!(copied.unwrap().success());
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Whether an atomic write is under way, or was left behind.
    pub fn has_temporary_file(&self) -> bool {
        !self.ok("find . -name '.gridbatch-*'").is_empty()
    }

    /// Starts a script, in which a pipeline fails if any part of it does. One that begins with `exec` can be sent signals.
    pub fn start(&self, script: &str) -> Running {
        let binaries = Path::new(env!("CARGO_BIN_EXE_gridbatch")).with_file_name("");
        let path =
            env::join_paths([binaries].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())));
        // Tests that run in the background start with Ctrl-C ignored, and gridbatch would keep that.
        let mut shell = Command::new("env");
        shell.args(cfg!(target_os = "linux").then_some("--default-signal=INT,QUIT")).arg("bash");
        shell.args(["-o", "pipefail", "-c", script]).current_dir(self.0.path()).env("PATH", path.unwrap());
        shell.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Running { script: script.into(), child: shell.spawn().unwrap() }
    }

    pub fn run(&self, script: &str) -> Ran {
        self.start(script).finish()
    }

    /// The standard output of a script that must succeed.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        self.run(script).code(0).stdout
    }
}

pub struct Running {
    script: String,
    pub child: Child,
}

impl Running {
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn await_output(&mut self) {
        self.child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    }

    /// Closes its input, and waits.
    pub fn finish(self) -> Ran {
        let Output { status, stdout, stderr } = self.child.wait_with_output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|text| String::from_utf8(text).unwrap());
        let signal = std::os::unix::process::ExitStatusExt::signal(&status);
        Ran {
            script: self.script,
            code: status.code().or(signal.map(|it| 128 + it)).unwrap(),
            stdout,
            stderr,
        }
    }
}

pub struct Ran {
    script: String,
    /// As a shell reports it.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn code(self, code: i32) -> Self {
        self.check(self.code == code, format_args!("exit code {code}"));
        self
    }

    /// Standard output is exactly this.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        self.check(self.stdout == text, format_args!("the output\n{text:.2000}"));
        self
    }

    /// Standard output has this in it.
    #[track_caller]
    pub fn reports(self, part: &str) -> Self {
        self.check(self.stdout.contains(part), format_args!("{part:?} in the output"));
        self
    }

    /// Standard error has this in it.
    #[track_caller]
    pub fn tells(self, part: &str) -> Self {
        self.check(self.stderr.contains(part), format_args!("the message {part:?}"));
        self
    }

    #[track_caller]
    fn check(&self, holds: bool, expected: std::fmt::Arguments) {
        let Self { script, code, stdout, stderr } = self;
        assert!(holds, "expected {expected}\n$ {script}\n{stdout:.2000}\n{stderr:.2000}\nexit code {code}");
    }
}

/// The deadline only ends a test that would hang.
#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain");
        thread::sleep(Duration::from_millis(10));
    }
}
