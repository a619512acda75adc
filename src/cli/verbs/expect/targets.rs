//! Where each input's answers go. No answer file may destroy another file.

use std::{
    collections::{HashMap, HashSet},
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use crate::{
    compression::is_named_as_archive,
    files::{Identity, follow_links},
    input::{Name, Sources, answer_path, shown},
};

pub(super) struct Targets<'a> {
    extension: &'a str,
    into: Option<&'a Path>,
    /// The real paths of folders, which thousands of files share.
    folders: HashMap<PathBuf, PathBuf>,
    /// The real paths of the answer files so far, each with its input.
    taken: HashMap<PathBuf, Name>,
    inputs: HashSet<Identity>,
}

impl<'a> Targets<'a> {
    /// Refuses, before anything is written, what can be known of the files on disk.
    pub(super) fn new(sources: &Sources, extension: &'a str, into: Option<&'a Path>) -> Result<Self> {
        let inputs = sources.files().filter_map(|(_, identity)| identity).collect();
        let mut targets = Self { extension, into, folders: HashMap::new(), taken: HashMap::new(), inputs };
        // An archive stands for its members, and gets no answer file itself.
        for (name, _) in sources
            .files()
            .filter(|(name, _)| !name.source.is_stdin() && !is_named_as_archive(&name.source.0))
        {
            targets.claim(&name)?;
        }
        targets.taken.clear();
        Ok(targets)
    }

    /// The input's answer file. `None` if the same input has had it under another name.
    pub(super) fn claim(&mut self, name: &Name) -> Result<Option<PathBuf>> {
        let answers = self.path(name)?;
        let real = self.real_path(&follow_links(&answers).with_context(|| shown(&answers))?);
        if let Some(into) = self.into {
            ensure!(
                real.starts_with(self.real_folder(into)),
                "{}: a link leads out of {}",
                shown(&answers),
                shown(into)
            );
        }
        if Identity::of_path(&answers).is_some_and(|identity| self.inputs.contains(&identity)) {
            bail!("the answer file {} is also an input, and would overwrite it", shown(&answers));
        }
        match self.taken.insert(real, name.clone()) {
            None => Ok(Some(answers)),
            // Links, and paths that overlap, find one file twice.
            Some(first) if !name.is_in_archive && first.source.identity() == name.source.identity() => {
                Ok(None)
            }
            Some(first) => bail!("{first} and {name} would both be answered in {}", shown(&answers)),
        }
    }

    fn path(&self, name: &Name) -> Result<PathBuf> {
        ensure!(
            !name.source.is_stdin(),
            "{name}: an answer file is named after its input, and this has no name; `gridbatch solve -o FILE` writes one"
        );
        let Some(into) = self.into else { return Ok(answer_path(&name.source.0, self.extension)) };
        let member =
            name.member.as_deref().or(name.source.0.file_name().map(Path::new)).unwrap_or(&name.source.0);
        let stays_inside = member.components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(stays_inside, "{name}: this name leads out of {}, so it gets no answer file", shown(into));
        Ok(into.join(answer_path(member, self.extension)))
    }

    /// With no link in the folders that exist.
    fn real_path(&mut self, path: &Path) -> PathBuf {
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => self.real_folder(folder).join(name),
            _ => path.into(),
        }
    }

    fn real_folder(&mut self, folder: &Path) -> PathBuf {
        if !self.folders.contains_key(folder) {
            let real = folder.join(".").canonicalize().unwrap_or_else(|_| self.real_path(folder));
            self.folders.insert(folder.into(), real);
        }
        self.folders[folder].clone()
    }
}
