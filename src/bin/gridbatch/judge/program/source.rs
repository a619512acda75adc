//! A source file as a command. It is built once, in a folder of its own.

use std::{
    env,
    ffi::OsString,
    io::{self, Read, Seek},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use bstr::ByteSlice;
use gridbatch::internal::printable;

use super::{
    build_folder::BuildFolder,
    compiler::Compiler,
    java,
    process_tree::ProcessTree,
    script::{self, FileKind, Interpreter},
    shell,
};
use crate::files::TEMP_DIR_VAR;

/// How much of a compiler's complaint is shown.
const MAX_ERROR_LINES: usize = 30;
const MAX_ERROR_BYTES: u64 = 8 << 10;

enum Language {
    /// The source is built by the first of these compilers that accepts it.
    Compiled(&'static [Compiler]),
    Python,
    Java,
    Script(Interpreter),
    Unknown,
}

pub(super) const EXTENSIONS: [&str; 8] = ["cpp", "cc", "cxx", "c++", "c", "py", "java", "rs"];

impl Language {
    fn of_extension(extension: &str) -> Option<Self> {
        Some(match &*extension.to_ascii_lowercase() {
            // `.C` means C++ on Unix, and C on systems that write names in capitals.
            "c" if extension == "C" => Self::Compiled(&[Compiler::C, Compiler::Cpp]),
            "c" => Self::Compiled(&[Compiler::C]),
            "cpp" | "cc" | "cxx" | "c++" => Self::Compiled(&[Compiler::Cpp]),
            "rs" => Self::Compiled(&[Compiler::Rust]),
            "py" => Self::Python,
            "java" => Self::Java,
            _ => return None,
        })
    }
}

pub(super) struct SourceFile {
    path: PathBuf,
    language: Language,
}

impl SourceFile {
    /// Returns `None` unless the name is that of a source file which cannot be run as it is.
    pub(super) fn of(name: &Path) -> Option<Self> {
        let executable = script::executable(name);
        match executable.as_ref().map(|path| (path, FileKind::of(path))) {
            Some((_, FileKind::Script | FileKind::Binary)) => return None,
            Some((path, FileKind::WindowsScript(interpreter))) => {
                return Some(Self { path: path.clone(), language: Language::Script(interpreter) });
            }
            _ => {}
        }
        let extension = name.extension().filter(|_| name.is_file())?.to_str()?;
        // Unix would hand it to `sh`, whose complaints would look like the program's crash.
        let is_unknown = || {
            cfg!(unix) && !["sh", "bash"].contains(&extension) && matches!(FileKind::of(name), FileKind::Text)
        };
        let language =
            Language::of_extension(extension).or_else(|| is_unknown().then_some(Language::Unknown))?;
        // Without `./`, a compiler would take such a name for an option, or for a file of options.
        let needs_folder = matches!(name.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
        Some(Self { path: if needs_folder { Path::new(".").join(name) } else { name.into() }, language })
    }

    /// Builds the program, and returns the command that runs it. `tell` gets each command that the user would have
    /// typed.
    pub(super) fn build(&self, folder: &BuildFolder, tell: fn(String)) -> io::Result<Vec<OsString>> {
        let (source, folder) = (&self.path, folder.path());
        let announced = |doing: &str, command: Vec<OsString>| {
            tell(format!("gridbatch: {doing}: {}", shell::line(&command)));
            command
        };
        let command = match &self.language {
            Language::Compiled(compilers) => {
                let built = folder.join("solution").with_extension(env::consts::EXE_EXTENSION);
                let mut errors = None;
                for (compiler, standard) in
                    compilers.iter().flat_map(|it| it.standards().iter().map(move |flag| (it, flag)))
                {
                    match self.run_tool(
                        announced("compiling", compiler.command(standard, source, &built)),
                        folder,
                    )? {
                        None => return Ok(words![built]),
                        // The compiler is older than this standard.
                        Some(messages) if messages.contains_str(standard) && errors.is_some() => {}
                        messages => errors = messages,
                    }
                }
                return Err(self.does_not_compile(&errors.unwrap_or_default()));
            }
            Language::Python => {
                const CHECK_SYNTAX: &str = "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
                let python = if cfg!(windows) { "python" } else { "python3" };
                self.compile(words![python, "-I", "-c", CHECK_SYNTAX, source], folder)?;
                // `-B` keeps `__pycache__` out of the user's folder.
                words![python, "-B", source]
            }
            Language::Java => {
                let (file, classes) = java::prepare(source, folder)?;
                // Without `-cp`, a `Stack.java` in the current folder would take the place of `java.util.Stack`.
                let javac = words!["javac", "-encoding", "UTF-8", "-cp", folder, "-d", folder, file];
                self.compile(announced("compiling", javac), folder)?;
                let class = classes.main(source).map_err(|fault| self.error(&fault))?;
                let options =
                    words!["-Xss512m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-DONLINE_JUDGE=true"];
                [words!["java"], options, words!["-cp", folder, class]].concat()
            }
            Language::Script(interpreter) => interpreter.command(source, folder)?,
            Language::Unknown => {
                return Err(self.error(&format!(
                    "is in no language that gridbatch knows (.{})\n  \
                     put its interpreter before it, as in `ruby sol.rb`, or compile it and name the result",
                    EXTENSIONS.join(", .")
                )));
            }
        };
        Ok(announced("running", command))
    }

    fn compile(&self, words: Vec<OsString>, folder: &Path) -> io::Result<()> {
        self.run_tool(words, folder)?.map_or(Ok(()), |messages| Err(self.does_not_compile(&messages)))
    }

    /// Runs a compiler or a checker. Returns its messages if it failed.
    fn run_tool(&self, words: Vec<OsString>, folder: &Path) -> io::Result<Option<Vec<u8>>> {
        let (tool, mut log) = (words[0].display(), tempfile::tempfile_in(folder)?);
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .env(TEMP_DIR_VAR, folder)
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
            return Ok(None);
        }
        let mut messages = Vec::new();
        log.rewind()?;
        log.take(MAX_ERROR_BYTES).read_to_end(&mut messages)?;
        Ok(Some(messages))
    }

    fn does_not_compile(&self, messages: &[u8]) -> io::Error {
        let lines = messages
            .lines()
            .take(MAX_ERROR_LINES)
            .map(|line| format!("\n  {}", printable(&line.replace("\t", " "))));
        self.error(&format!("does not compile:{}", String::from_iter(lines)))
    }

    fn error(&self, what: &str) -> io::Error {
        io::Error::other(format!("{} {what}", printable(self.path.as_os_str().as_encoded_bytes())))
    }
}
