//! Advice for a command that cannot start.

use std::{env, ffi::OsString, io, path::Path};

use gridbatch::internal::printable;

use super::{script, shell, source};

pub(super) fn cannot_start(command: &[OsString], error: &io::Error) -> io::Error {
    let advice = advice(command, error).map_or(String::new(), |advice| format!("\n  {advice}"));
    // The system says "no such file" of a file that is not on the `PATH`, and of a script whose interpreter is missing.
    let is_misleading = error.kind() == io::ErrorKind::NotFound && Path::new(&command[0]).is_file();
    let cause = if is_misleading { String::new() } else { format!(": {error}") };
    io::Error::other(format!("cannot start {}{cause}{advice}", printable(command[0].as_encoded_bytes())))
}

fn advice(command: &[OsString], error: &io::Error) -> Option<String> {
    let (program, arguments) = (Path::new(&command[0]), &command[1..]);
    let with = |words: Vec<OsString>| format!("-- {}", shell::line(&[&words, arguments].concat()));
    let is_missing = error.kind() == io::ErrorKind::NotFound;
    let with_extension = program.with_extension(env::consts::EXE_EXTENSION);
    let program =
        if program.extension().is_none() && with_extension.is_file() { &with_extension } else { program };
    if program.is_file() {
        let is_bare = program.parent() == Some(Path::new(""));
        let path = if is_bare { Path::new(".").join(program) } else { program.into() };
        return Some(match (is_bare, script::is_executable(program)) {
            (true, true) => format!("a program in this folder needs its path: {}", with(vec![path.into()])),
            (false, true) | (_, false) if cfg!(windows) => {
                "Windows cannot run this file; if it is a script, put its interpreter before it".into()
            }
            (_, false) => format!(
                "it may not be run; put its interpreter before it, or after `chmod +x {}`, try: {}",
                shell::line(&[&path]),
                with(vec![path.clone().into()])
            ),
            (false, true) => "if it is a script, check that the program in its `#!` line is installed".into(),
        });
    }
    let line = program.to_str().filter(|_| is_missing)?;
    if line.contains(['|', '<', '>', ';', '&', '$', '*']) {
        return Some(format!("that is a line for a shell: {}", with(shell::running(line).into())));
    }
    if let Some(words) = shell::split(line).filter(|words| words.len() > 1) {
        return Some(format!(
            "leave out the quotes: {}",
            with(words.into_iter().map(OsString::from).collect())
        ));
    }
    let source = source::EXTENSIONS
        .into_iter()
        .map(|extension| program.with_extension(extension))
        .find(|path| path.is_file())?;
    Some(format!("gridbatch can build it from its source: {}", with(vec![source.into()])))
}
