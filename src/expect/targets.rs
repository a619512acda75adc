//! Where each input's answers go. No answer file may destroy another file.

use std::{
    collections::{HashMap, HashSet},
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::update::{Mode, Update};
use crate::{
    compression::is_named_as_archive,
    files::{Identity, follow_links},
    input::{
        AnswerFiles, Found, Member, Name, Pick, Place, Source, Sources, is_input_name, with_answer_extension,
    },
    text::shown,
};

pub(crate) struct Options<'a> {
    pub(crate) mode: Mode,
    pub(crate) pick: Pick,
    pub(crate) extension: Option<&'a str>,
    pub(crate) into: Option<&'a Path>,
}

pub(crate) struct Targets<'a> {
    options: Options<'a>,
    files: AnswerFiles,
    /// The real paths of folders, which thousands of files share.
    folders: HashMap<PathBuf, PathBuf>,
    /// The real paths of the answer files so far, each with its input.
    taken: HashMap<PathBuf, Name>,
    inputs: HashSet<Identity>,
    /// The first `.out` file of a test whose answers go to `.ans`.
    pub(crate) unused_out: Option<Source>,
}

impl<'a> Targets<'a> {
    /// Refuses, before anything is written, what can be known of all but pipes. `sources` are those of `paths`.
    pub(crate) fn new(paths: &[Source], sources: &Sources, options: Options<'a>) -> Result<Self> {
        let mut targets = Self {
            options,
            files: AnswerFiles::default(),
            folders: HashMap::new(),
            taken: HashMap::new(),
            inputs: sources.files().filter_map(|(_, identity)| identity).collect(),
            unused_out: None,
        };
        // An archive stands for its members, and gets no answer file itself.
        for (name, _) in sources
            .files()
            .filter(|(name, _)| !name.source.is_stdin() && !is_named_as_archive(&name.source.0))
        {
            let answers = targets.path(&name)?;
            targets.claim(&name, &answers)?;
        }
        if targets.options.into.is_some() && targets.options.mode != Mode::Check {
            for path in paths.iter().filter(|path| path.identity().is_some()) {
                for name in members(path, targets.options.pick.clone())? {
                    // A name that leads out fails alone, in its turn.
                    if let Ok(answers) = targets.path(&name) {
                        targets.claim(&name, &answers)?;
                    }
                }
            }
        }
        targets.taken.clear();
        Ok(targets)
    }

    /// Fails where no member of this archive could get an answer file.
    pub(crate) fn check_archive(&self, name: &Name) -> Result<()> {
        if name.is_in_archive && self.options.into.is_none() {
            ensure!(
                self.options.mode == Mode::Check,
                "{name}: cannot write into an archive; --into DIR writes the answers elsewhere, and --check checks those in it"
            );
            ensure!(
                name.source.identity().is_some(),
                "{name}: --check reads a tar twice, so save it as a file"
            );
        }
        Ok(())
    }

    /// `None` if the same input has had its answer file under another name.
    pub(crate) fn update(&mut self, name: &Name) -> Result<Option<Update>> {
        let answers = self.path(name)?;
        self.claim(name, &answers)?
            .then(|| Update::start(answers, self.options.mode, &mut self.files))
            .transpose()
    }

    /// Says whether the input is the first to want this answer file.
    fn claim(&mut self, name: &Name, answers: &Path) -> Result<bool> {
        if answers == name.source.0 || Identity::of_path(answers).is_some_and(|it| self.inputs.contains(&it))
        {
            bail!("the answer file {} is also an input, and would overwrite it", shown(answers));
        }
        let real = self.real_target(answers)?;
        match self.taken.insert(real, name.clone()) {
            None => Ok(true),
            // Links, and paths that overlap, find one file twice.
            Some(first) if !name.is_in_archive && first.source.identity() == name.source.identity() => {
                Ok(false)
            }
            Some(first) => bail!("{first} and {name} would both be answered in {}", shown(answers)),
        }
    }

    fn path(&mut self, name: &Name) -> Result<PathBuf> {
        ensure!(
            !name.source.is_stdin(),
            "{name}: an answer file is named after its input, and this has no name; `gridbatch solve -o FILE` writes one"
        );
        let test = &name.source.0;
        let Some(into) = self.options.into else { return Ok(self.find(test, Place::Beside)) };
        let member = name.member.as_deref().or(test.file_name().map(Path::new)).unwrap_or(test);
        let stays_inside = member.components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(stays_inside, "{name}: this name leads out of {}, so it gets no answer file", shown(into));
        let answers = self.find(test, Place::In { folder: into, member });
        ensure!(
            self.real_target(&answers)?.starts_with(self.real_folder(into)),
            "{}: a link leads out of {}",
            shown(&answers),
            shown(into)
        );
        Ok(answers)
    }

    fn find(&mut self, test: &Path, place: Place) -> PathBuf {
        // A `.out` file beside `NAME.in` may be a program's output, which must not be replaced unasked.
        if self.options.extension.is_some() || !is_input_name(test) && !self.options.pick.has_own_names() {
            return self.files.find(test, place, self.options.extension).0;
        }
        if self.unused_out.is_none() {
            self.unused_out =
                Some(self.files.find(test, place, Some("out"))).filter(|out| self.files.exists(&out.0));
        }
        place.of(with_answer_extension(test, "ans"))
    }

    /// The file that a write would reach.
    fn real_target(&mut self, path: &Path) -> Result<PathBuf> {
        Ok(self.real_path(&follow_links(path).with_context(|| shown(path))?))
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

/// The names of the tests in the file, if it is an archive. Fails if some of them should get no answer file after all.
fn members(path: &Source, pick: Pick) -> Result<Vec<Name>> {
    let (mut names, mut fault) = (Vec::new(), None);
    let _ = Sources::list(std::slice::from_ref(path), pick).walk(&mut |found| {
        match found {
            Found::Member(member) if member.has_twin() => {
                fault = member.open().err().map(|error| (member.name, error))
            }
            Found::Member(Member { name, .. }) | Found::Open(name, _) if name.is_in_archive => {
                names.push(name)
            }
            Found::Unread(name, error) if !names.is_empty() => fault = Some((name, error)),
            _ => {}
        }
        Ok(())
    });
    fault.map_or(Ok(names), |(name, error)| Err(error).context(name.to_string()))
}
