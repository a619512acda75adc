//! A source file as a command. It is built once, in a folder of its own, with a judge's usual flags.

use std::{
    env,
    ffi::OsString,
    fs::{self, File},
    io::{self, Read, Seek},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use bstr::ByteSlice;

use super::{build_folder::BuildFolder, java, process_tree::ProcessTree, shell};
use crate::{files::TEMPORARY, text::printable};

/// How much of a compiler's complaint is shown.
const ERROR_LINES: usize = 30;
const ERROR_BYTES: u64 = 8 << 10;

/// On Windows the linker sets the size of the stack. A 32-bit program has room for this one too.
const MINGW_STACK: Option<&str> = if cfg!(windows) { Some("-Wl,--stack,268435456") } else { None };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    C,
    Cpp,
    Python,
    Java,
    Rust,
}

const EXTENSIONS: [(&str, Language); 7] = [
    ("cpp", Language::Cpp),
    ("cc", Language::Cpp),
    ("cxx", Language::Cpp),
    ("c", Language::C),
    ("py", Language::Python),
    ("java", Language::Java),
    ("rs", Language::Rust),
];

pub(super) fn extensions() -> impl Iterator<Item = &'static str> {
    EXTENSIONS.into_iter().map(|(extension, _)| extension)
}

pub(super) struct SourceFile {
    path: PathBuf,
    language: Language,
}

macro_rules! words {
    ($($word:expr),*) => { vec![$(OsString::from($word)),*] };
}

impl SourceFile {
    /// `None` for anything but a source file that cannot be run as it is.
    pub(super) fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let (_, language) =
            EXTENSIONS.into_iter().find(|(known, _)| extension.eq_ignore_ascii_case(known))?;
        // Or a compiler would take it for an option, or for a file of options.
        let needs_folder = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
        let source =
            Self { path: if needs_folder { Path::new(".").join(path) } else { path.into() }, language };
        (path.is_file() && !runs_as_it_is(path)).then_some(source)
    }

    /// The command that runs it. `tell` gets each command that the user would have typed.
    pub(super) fn build(&self, folder: &BuildFolder, tell: fn(String)) -> io::Result<Vec<OsString>> {
        let (source, folder) = (&self.path, folder.path());
        let built = &folder.join("solution").with_extension(env::consts::EXE_EXTENSION);
        let compile = |command: Vec<OsString>| {
            tell(format!("gridbatch: compiling: {}", shell::line(&command)));
            self.run_tool(command, folder)
        };
        let compile_with_gcc =
            |command| compile([command, MINGW_STACK.map(OsString::from).into_iter().collect()].concat());
        match self.language {
            Language::C => compile_with_gcc(words![
                "gcc",
                "-O2",
                "-std=gnu11",
                "-DONLINE_JUDGE",
                "-o",
                built,
                "-x",
                "c",
                source,
                "-lm"
            ])?,
            Language::Cpp => {
                compile_with_gcc(words!["g++", "-O2", "-std=gnu++17", "-DONLINE_JUDGE", "-o", built, source])?
            }
            Language::Rust => compile(words![
                "rustc",
                "-O",
                "--edition=2021",
                "--crate-name=solution",
                "-o",
                built,
                source
            ])?,
            Language::Python => {
                const CHECK_SYNTAX: &str = "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
                let python = if cfg!(windows) { "python" } else { "python3" };
                self.run_tool(words![python, "-I", "-c", CHECK_SYNTAX, source], folder)?;
                // `-B` keeps `__pycache__` out of the user's folder.
                return Ok(told(words![python, "-B", source], tell));
            }
            Language::Java => {
                compile(words![
                    "javac",
                    "-encoding",
                    "UTF-8",
                    "-d",
                    folder,
                    java::named_for_its_class(source, folder)?
                ])?;
                let class = java::main_class(folder)
                    .ok_or_else(|| self.error("has no class with a `main` method"))?;
                return Ok(told(
                    words!["java", "-Xss512m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", folder, class],
                    tell,
                ));
            }
        }
        Ok(words![built])
    }

    fn run_tool(&self, words: Vec<OsString>, folder: &Path) -> io::Result<()> {
        let (tool, mut log) = (words[0].display(), tempfile::tempfile_in(folder)?);
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .env(TEMPORARY, folder)
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?);
        let mut tree = ProcessTree::start(&mut command).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                self.error(&format!("needs {tool}, which is not installed or not on the PATH"))
            }
            _ => self.error(&format!("needs {tool}, which cannot start: {error}")),
        })?;
        if tree.leader.wait()?.success() {
            return Ok(());
        }
        let mut said = Vec::new();
        log.rewind()?;
        log.take(ERROR_BYTES).read_to_end(&mut said)?;
        let lines =
            said.lines().take(ERROR_LINES).map(|line| format!("\n  {}", printable(&line.replace("\t", " "))));
        Err(self.error(&format!("does not compile:{}", String::from_iter(lines))))
    }

    fn error(&self, what: &str) -> io::Error {
        io::Error::other(format!("{} {what}", printable(self.path.as_os_str().as_encoded_bytes())))
    }
}

fn told(command: Vec<OsString>, tell: fn(String)) -> Vec<OsString> {
    tell(format!("gridbatch: running: {}", shell::line(&command)));
    command
}

/// Whether the system would find a script with a `#!` line under this name. A bare name is looked for on the `PATH`.
fn runs_as_it_is(path: &Path) -> bool {
    let is_script = |path: &Path| {
        let mut start = [0; 2];
        is_executable(path)
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *b"#!"
    };
    if path.parent() == Some(Path::new("")) {
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| is_script(&folder.join(path)))
    } else {
        is_script(path)
    }
}

pub(super) fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    let may_run = |file: fs::Metadata| std::os::unix::fs::MetadataExt::mode(&file) & 0o111 != 0;
    #[cfg(not(unix))]
    let may_run = |_| {
        path.extension()
            .is_some_and(|it| ["exe", "bat", "cmd"].iter().any(|known| it.eq_ignore_ascii_case(known)))
    };
    fs::metadata(path).is_ok_and(may_run)
}
