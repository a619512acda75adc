//! The flags that say which members of a folder or an archive are tests, and which are their answers.

use std::io::{self, IsTerminal};

use gridbatch::internal::{Glob, MemberFilter, Source, Sources};

use super::exit::print_message;

#[derive(clap::Args)]
pub(super) struct Globs {
    /// Take the members of folders and archives that match, such as '*.txt' or 'secret/*.in'; '!PATTERN' leaves files and folders out [default: those named like tests, such as *.in]
    #[arg(long, value_name = "PATTERN")]
    glob: Vec<Glob>,
}

impl Globs {
    pub(super) fn list(&self, paths: &[Source]) -> Sources {
        if paths.iter().any(Source::is_stdin) && io::stdin().is_terminal() {
            print_message("gridbatch: reading from the terminal; end the input with Ctrl-D");
        }
        Sources::list(paths, self.pick())
    }

    pub(super) fn pick(&self) -> MemberFilter {
        if self.glob.is_empty() { MemberFilter::Inputs } else { MemberFilter::Globs(self.glob.clone()) }
    }
}

#[derive(clap::Args)]
pub(super) struct Extension {
    /// The extension of answer files [default: ans, or as the tests' judge names them]
    #[arg(long, value_parser = extension)]
    ext: Option<String>,
}

impl Extension {
    pub(super) fn given(&self) -> Option<&str> {
        self.ext.as_deref()
    }

    /// The extension for the answers of a new `NAME.in`.
    pub(super) fn or_default(&self) -> &str {
        self.given().unwrap_or("ans")
    }
}

fn extension(text: &str) -> Result<String, &'static str> {
    let extension = text.trim_start_matches('.');
    if extension.is_empty() || extension.contains(['/', '\\']) {
        Err("expected an extension such as ans or out")
    } else if gridbatch::internal::is_input_name(format!("name.{extension}").as_ref()) {
        Err("that is an input's extension, and the answers would overwrite inputs")
    } else {
        Ok(extension.to_owned())
    }
}
