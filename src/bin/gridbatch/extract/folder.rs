//! Writes cases into the numbered files of a folder.

use std::{
    collections::{BTreeSet, HashMap},
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use gridbatch::{
    Puzzle,
    internal::{AnswerFiles, FileId, Source, is_input_name, shown},
};

use super::copies::CaseCopy;
use crate::files::{AtomicFile, cannot_write};

/// A file of several cases ends at whichever of these limits comes first.
#[derive(Clone, Copy)]
pub(crate) struct FileLimits {
    pub(crate) cases: u64,
    pub(crate) bytes: u64,
}

pub(crate) struct TestFolder {
    pub(crate) path: PathBuf,
    /// Without limits, each case gets a file.
    limits: Option<FileLimits>,
    force: bool,
    inputs: HashMap<FileId, Source>,
    open: Option<TestFile>,
    /// This maps each file written so far to whether it has changed.
    written: HashMap<PathBuf, bool>,
}

/// These other files in the folder could be mistaken for a part of the new tests.
#[derive(Default)]
pub(crate) struct Leftovers {
    pub(crate) tests: BTreeSet<PathBuf>,
    /// These are the answer files of the tests that have changed.
    pub(crate) answers: BTreeSet<PathBuf>,
}

struct TestFile {
    path: PathBuf,
    puzzle: Puzzle,
    cases: u64,
    bytes: u64,
    state: FileState,
}

enum FileState {
    /// So far the existing file has the same bytes, and may need no writing.
    Unchanged(BufReader<File>),
    New(BufWriter<AtomicFile>),
}

impl TestFolder {
    /// None of the `inputs` is ever replaced, and another file only with `force`.
    pub(crate) fn create(
        path: &Path,
        limits: Option<FileLimits>,
        force: bool,
        inputs: HashMap<FileId, Source>,
    ) -> Result<Self> {
        fs::create_dir_all(path).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.into(), limits, force, inputs, open: None, written: HashMap::new() })
    }

    pub(crate) fn files(&self) -> usize {
        self.written.len()
    }

    /// Writes a case, and returns the path of its file.
    pub(crate) fn put(&mut self, case: &CaseCopy) -> Result<PathBuf> {
        let (len, limits) =
            (case.text.len() as u64, self.limits.unwrap_or(FileLimits { cases: 1, bytes: u64::MAX }));
        ensure!(
            len <= limits.bytes,
            "{}: {} {} has {len} bytes, and so fits no file of --file-size {}",
            case.info.name,
            if case.info.span.is_some() { "the case at offset" } else { "case" },
            case.label,
            limits.bytes
        );
        // A dump holds one puzzle.
        if let Some(full) =
            self.open.take_if(|file| file.bytes + len > limits.bytes || file.puzzle != case.info.puzzle)
        {
            self.close(full)?;
        }
        let mut file = self.open.take().map_or_else(|| self.begin(case), Ok)?;
        let path = file.path.clone();
        self.append(&mut file, case.text)?;
        if file.cases == limits.cases {
            self.close(file)?;
        } else {
            self.open = Some(file);
        }
        Ok(path)
    }

    pub(crate) fn finish(&mut self) -> Result<Leftovers> {
        self.open.take().map_or(Ok(()), |last| self.close(last))?;
        let (mut leftovers, mut answer_files) = (Leftovers::default(), AnswerFiles::default());
        // A folder that cannot be listed is no error, as its tests are already written.
        for path in fs::read_dir(&self.path).into_iter().flatten().flatten().map(|entry| entry.path()) {
            // A compressed file has two extensions.
            let namesake = path.with_extension("").with_extension("in");
            match self.written.get(&path) {
                Some(true) => leftovers.answers.extend(answer_files.all_beside(&path, None)),
                Some(false) => {}
                None if is_input_name(&path) => leftovers.tests.extend([path]),
                // `expect --ext` may have given its files any extension.
                None if self.written.get(&namesake) == Some(&true) => leftovers.answers.extend([path]),
                None => {}
            }
        }
        Ok(leftovers)
    }

    fn begin(&self, CaseCopy { info, label, .. }: &CaseCopy) -> Result<TestFile> {
        // The number of files is not known yet, so the names leave room for any that a folder can hold.
        let path = self.path.join(match (info.is_alone && self.limits.is_none(), &info.span) {
            (true, None) => format!("{label:09}.in"),
            (true, Some(_)) => format!("at-{label:015}.in"),
            (false, _) => format!("{:09}.in", self.files() + 1),
        });
        let state = match FileId::of_path(&path).and_then(|_| File::open(&path).ok()) {
            Some(old) => FileState::Unchanged(BufReader::new(old)),
            None => FileState::New(self.rewrite(&path, 0)?),
        };
        Ok(TestFile { path, puzzle: info.puzzle, cases: 0, bytes: 0, state })
    }

    fn append(&self, file: &mut TestFile, text: &[u8]) -> Result<()> {
        if let FileState::Unchanged(old) = &mut file.state {
            let mut old_text = vec![0; text.len()];
            if old.read_exact(&mut old_text).is_err() || old_text != text {
                file.state = FileState::New(self.rewrite(&file.path, file.bytes)?);
            }
        }
        if let FileState::New(new) = &mut file.state {
            new.write_all(text).with_context(|| cannot_write(&file.path))?;
        }
        (file.cases, file.bytes) = (file.cases + 1, file.bytes + text.len() as u64);
        Ok(())
    }

    fn close(&mut self, TestFile { path, bytes, state, .. }: TestFile) -> Result<()> {
        let new = match state {
            FileState::New(new) => Some(new),
            FileState::Unchanged(mut old) => {
                let is_longer = !matches!(old.fill_buf(), Ok([]));
                is_longer.then(|| self.rewrite(&path, bytes)).transpose()?
            }
        };
        self.written.insert(path.clone(), new.is_some());
        new.map_or(Ok(()), |new| new.into_inner().map_err(io::Error::from)?.commit())
            .with_context(|| cannot_write(&path))
    }

    /// Creates a new file for the path, which starts with the first `prefix_len` bytes of the old one.
    fn rewrite(&self, path: &Path, prefix_len: u64) -> Result<BufWriter<AtomicFile>> {
        match FileId::of_path(path).map(|old| self.inputs.get(&old)) {
            Some(Some(input)) => bail!("{input}: this input is also an output, and would be lost"),
            Some(None) if !self.force => bail!("{} exists and differs; --force replaces it", shown(path)),
            _ => {}
        }
        let start = || {
            let mut new = BufWriter::new(AtomicFile::create(path)?);
            if prefix_len > 0 {
                io::copy(&mut File::open(path)?.take(prefix_len), &mut new)?;
            }
            io::Result::Ok(new)
        };
        start().with_context(|| cannot_write(path))
    }
}
