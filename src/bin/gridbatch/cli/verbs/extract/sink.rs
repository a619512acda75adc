//! Writes the selected cases into one dump, or into a folder.

use std::sync::Arc;

use anyhow::{Result, ensure};
use gridbatch::internal::{InputInfo, counted, shown};

use crate::{
    cli::{exit::print_message, output::Output, progress::Progress},
    extract::{CaseCopy, TestFolder},
};

pub(super) enum Sink {
    Dump { output: Output, pending: Vec<u8>, first: Option<Arc<InputInfo>> },
    Folder(TestFolder),
}

impl Sink {
    pub(super) fn put(&mut self, case: &CaseCopy, progress: &Progress) -> Result<()> {
        match self {
            Self::Dump { pending, first, .. } => {
                let InputInfo { name, puzzle, .. } = &**first.get_or_insert_with(|| Arc::clone(case.info));
                ensure!(
                    *puzzle == case.info.puzzle,
                    "a dump holds one puzzle, but {name} is {puzzle} and {} is {}; choose inputs with --glob, or use --into",
                    case.info.name,
                    case.info.puzzle
                );
                pending.extend_from_slice(case.text);
            }
            Self::Folder(folder) => {
                let path = folder.put(case)?;
                if case.is_bad {
                    progress.suspend(|| {
                        print_message(format_args!("{}: a bad case was written as it stands", shown(&path)))
                    });
                }
            }
        }
        Ok(())
    }

    pub(super) fn flush(&mut self, progress: &Progress) -> Result<()> {
        if let Self::Dump { output, pending, .. } = self {
            output.write(pending, progress)?;
            pending.clear();
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<()> {
        let mut folder = match self {
            Self::Dump { output, pending, .. } => return output.write_whole(&pending),
            Self::Folder(folder) => folder,
        };
        let (leftovers, path) = (folder.finish()?, shown(&folder.path));
        print_message(format_args!("{} in {path}", counted(folder.files(), "file")));
        for (files, noun, why) in [
            (leftovers.tests, "older test", "that this run did not write"),
            (
                leftovers.answers,
                "answer file",
                "that may now be wrong (`gridbatch expect --force` writes them anew)",
            ),
        ] {
            if let Some(first) = files.first() {
                let files = counted(files.len(), noun);
                print_message(format_args!(
                    "{path}: note: it also holds {files} {why}, such as {}",
                    shown(first)
                ));
            }
        }
        Ok(())
    }
}
