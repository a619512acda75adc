//! What the system makes of a file that it is asked to run.

use std::{
    env,
    ffi::OsString,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use bstr::ByteSlice;
use gridbatch::internal::BOM;

/// Linux reads no more of a `#!` line.
const HEAD_BYTES: u64 = 256;

/// What the start of a file says about it.
pub(super) enum FileKind {
    Binary,
    /// Text with no `#!` line.
    Text,
    Script,
    /// A script whose `#!` line the system cannot follow, as it has a BOM before it or a CR after it.
    WindowsScript(Interpreter),
}

/// The program of a `#!` line, and its one argument if it has one.
pub(super) struct Interpreter(Vec<String>);

impl FileKind {
    /// A file that cannot be read may still run.
    pub(super) fn of(path: &Path) -> Self {
        let mut head = Vec::new();
        if File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).is_err() {
            return Self::Binary;
        }
        let text = head.strip_prefix(BOM.as_bytes()).unwrap_or(&head);
        let Some(line) = text.split_str("\n").next().and_then(|line| line.strip_prefix(b"#!")) else {
            return if head.contains(&0) { Self::Binary } else { Self::Text };
        };
        if text.len() == head.len() && !line.ends_with(b"\r") {
            return Self::Script;
        }
        let line = line.to_str_lossy();
        Self::WindowsScript(Interpreter(
            line.trim().splitn(2, [' ', '\t']).map(|it| it.trim().into()).collect(),
        ))
    }
}

impl Interpreter {
    /// A shell takes a CR for a letter, so it gets a copy without any. Other scripts stay in place, beside their
    /// modules.
    pub(super) fn command(&self, script: &Path, folder: &Path) -> io::Result<Vec<OsString>> {
        let mut script = script.to_owned();
        if self.0.iter().flat_map(|word| word.split(' ')).any(|word| word.ends_with("sh")) {
            let text = fs::read(&script)?;
            script = folder.join("solution.sh");
            fs::write(&script, text.strip_prefix(BOM.as_bytes()).unwrap_or(&text).replace("\r\n", "\n"))?;
        }
        Ok(self.0.iter().map(OsString::from).chain([script.into()]).collect())
    }
}

/// Returns the file that the system would run under this name. A bare name is looked for on the `PATH`.
pub(super) fn executable(name: &Path) -> Option<PathBuf> {
    if name.parent() != Some(Path::new("")) {
        return is_executable(name).then(|| name.into());
    }
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| is_executable(path))
}

pub(super) fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    let may_run =
        |file: fs::Metadata| file.is_file() && std::os::unix::fs::MetadataExt::mode(&file) & 0o111 != 0;
    #[cfg(not(unix))]
    let may_run = |_| {
        path.extension()
            .is_some_and(|it| ["exe", "bat", "cmd"].iter().any(|known| it.eq_ignore_ascii_case(known)))
    };
    fs::metadata(path).is_ok_and(may_run)
}
