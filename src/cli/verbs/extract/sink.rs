//! Where the cases go: into one dump, or each into a file.

use std::{collections::HashMap, fs, path::Path};

use anyhow::{Context, Result, bail};

use super::copies::CaseCopy;
use crate::{
    Puzzle,
    cli::{
        exit::tell,
        output::{Output, cannot_write, write_file},
        progress::Progress,
    },
    files::Identity,
    input::{Name, Sources, shown},
    text::counted,
};

pub(super) enum Sink<'a> {
    Dump { output: Output, pending: Vec<u8>, first: Option<(Puzzle, Name)> },
    Folder { folder: &'a Path, force: bool, inputs: HashMap<Identity, Name>, files: u64 },
}

impl<'a> Sink<'a> {
    pub(super) fn dump(output: Output) -> Self {
        Self::Dump { output, pending: Vec::new(), first: None }
    }

    pub(super) fn folder(folder: &'a Path, force: bool, sources: &Sources) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
        let inputs = sources.files().filter_map(|(name, identity)| Some((identity?, name))).collect();
        Ok(Self::Folder { folder, force, inputs, files: 0 })
    }

    pub(super) fn put(
        &mut self,
        CaseCopy { info, number, facts, text }: CaseCopy,
        progress: &Progress,
    ) -> Result<()> {
        match self {
            Self::Dump { pending, first, .. } => {
                let (puzzle, name) = first.get_or_insert_with(|| (info.puzzle, info.name.clone()));
                if *puzzle != info.puzzle {
                    bail!(
                        "a dump holds one puzzle, but {name} is {puzzle} and {} is {}; choose inputs with --glob, or use --into",
                        info.name,
                        info.puzzle
                    );
                }
                pending.extend_from_slice(text);
            }
            Self::Folder { folder, force, inputs, files } => {
                *files += 1;
                // The number of cases is not known yet, so the names leave room for any that a folder can hold.
                let number = if info.is_alone { number } else { Some(*files) };
                let path = folder.join(
                    number.map_or(format!("at-{:015}.in", facts.offset), |number| format!("{number:09}.in")),
                );
                if facts.is_bad {
                    progress.suspend(|| {
                        tell(format_args!("{}: written as it stands, as it is a bad case", shown(&path)))
                    });
                }
                match Identity::of_path(&path).map(|old| inputs.get(&old)) {
                    Some(_) if fs::read(&path).is_ok_and(|old| old == text) => {}
                    Some(Some(input)) => bail!("{input}: this input is also an output, and would be lost"),
                    Some(None) if !*force => {
                        bail!("{} exists and differs; --force replaces it", shown(&path))
                    }
                    _ => write_file(&path, text)?,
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
        match self {
            Self::Dump { output, pending, .. } => output.write_whole(&pending)?,
            Self::Folder { folder, files, .. } => {
                tell(format_args!("{} in {}", counted(files, "file"), shown(folder)))
            }
        }
        Ok(())
    }
}
