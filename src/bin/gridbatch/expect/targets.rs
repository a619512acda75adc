//! Decides where each input's answers go.

use std::{
    collections::{HashMap, HashSet},
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use gridbatch::internal::{
    AnswerFiles, AnswerLocation, FileId, Member, MemberFilter, Name, Source, Sources, WalkItem, follow_links,
    has_extension, is_input_name, is_named_as_archive, shown, with_answer_extension, without_compression,
};

use super::update::{Mode, Update};

pub(crate) struct Options<'a> {
    pub(crate) mode: Mode,
    pub(crate) filter: MemberFilter,
    pub(crate) extension: Option<&'a str>,
    pub(crate) into: Option<&'a Path>,
}

pub(crate) struct Targets<'a> {
    options: Options<'a>,
    pub(crate) files: AnswerFiles,
    /// The real paths of folders, which thousands of files share.
    folders: HashMap<PathBuf, PathBuf>,
    /// The real paths of the answer files so far, each with its input.
    taken: HashMap<PathBuf, Name>,
    /// The same by [`name_key`], which is how a later run would find them.
    taken_keys: HashMap<PathBuf, Name>,
    /// The keys of missing files that would replace an input's answer file if they were written, each with that input.
    preferred_keys: HashMap<PathBuf, Name>,
    inputs: HashSet<FileId>,
}

struct Target {
    path: PathBuf,
    /// The missing files that every verb would take before `path`.
    preferred: Vec<PathBuf>,
    /// A `NAME.out` that is left as it is, while `path` is written beside it.
    output: Option<Source>,
}

impl<'a> Targets<'a> {
    /// Refuses, before anything is written, what can be known of all but pipes. `sources` are those of `paths`.
    pub(crate) fn new(paths: &[Source], sources: &Sources, options: Options<'a>) -> Result<Self> {
        let mut targets = Self {
            options,
            files: AnswerFiles::default(),
            folders: HashMap::new(),
            taken: HashMap::new(),
            taken_keys: HashMap::new(),
            preferred_keys: HashMap::new(),
            inputs: sources.files().filter_map(|(_, identity)| identity).collect(),
        };
        // An archive stands for its members, and gets no answer file itself.
        for (name, _) in sources
            .files()
            .filter(|(name, _)| !name.source.is_stdin() && !is_named_as_archive(&name.source.0))
        {
            let target = targets.target(&name)?;
            targets.claim(&name, &target)?;
        }
        if targets.options.into.is_some() && targets.options.mode != Mode::Check {
            for path in paths.iter().filter(|path| path.identity().is_some()) {
                for name in members(path, targets.options.filter.clone())? {
                    // A name that leads out fails alone, in its turn.
                    if let Ok(target) = targets.target(&name) {
                        targets.claim(&name, &target)?;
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

    /// Starts on the input's answer file. Gives `None` if the same input has had its turn under another name.
    pub(crate) fn update(&mut self, name: &Name) -> Result<Option<Update>> {
        let target = self.target(name)?;
        self.claim(name, &target)?
            .then(|| Update::start(target.path, target.output, self.options.mode, &mut self.files))
            .transpose()
    }

    /// Says whether the input is the first to want this answer file.
    fn claim(&mut self, name: &Name, target: &Target) -> Result<bool> {
        let answers = &target.path;
        if *answers == name.source.0 || FileId::of_path(answers).is_some_and(|it| self.inputs.contains(&it)) {
            bail!("the answer file {} is also an input, and would overwrite it", shown(answers));
        }
        // Links, and paths that overlap, find one file twice.
        let check_same = |first: &Name, path: &Path| {
            let is_same = !name.is_in_archive && first.source.identity() == name.source.identity();
            ensure!(is_same, "{first} and {name} would both be answered in {}", shown(path));
            Ok(())
        };
        for path in &target.preferred {
            let key = name_key(&self.real_path(path));
            self.taken_keys.get(&key).map_or(Ok(()), |first| check_same(first, path))?;
            self.preferred_keys.insert(key, name.clone());
        }
        let key = name_key(&self.real_path(answers));
        self.preferred_keys.get(&key).map_or(Ok(()), |first| check_same(first, answers))?;
        self.taken_keys.insert(key, name.clone());

        let real = self.real_target(answers)?;
        let first = self.taken.insert(real, name.clone());
        first.map_or(Ok(true), |first| check_same(&first, answers).map(|()| false))
    }

    fn target(&mut self, name: &Name) -> Result<Target> {
        ensure!(
            !name.source.is_stdin(),
            "{name}: an answer file is named after its input, and this has no name; `gridbatch solve -o FILE` writes one"
        );
        let test = &name.source.0;
        let Some(into) = self.options.into else { return Ok(self.find(test, AnswerLocation::Beside)) };
        let member = name.member.as_deref().or(test.file_name().map(Path::new)).unwrap_or(test);
        let stays_inside = member.components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(stays_inside, "{name}: this name leads out of {}, so it gets no answer file", shown(into));
        let target = self.find(test, AnswerLocation::In { folder: into, member });
        ensure!(
            self.real_target(&target.path)?.starts_with(self.real_folder(into)),
            "{}: a link leads out of {}",
            shown(&target.path),
            shown(into)
        );
        Ok(target)
    }

    fn find(&mut self, test: &Path, location: AnswerLocation) -> Target {
        let Options { mode, extension, .. } = self.options;
        let found = self.files.find(test, location, extension);
        // A `.out` file of `NAME.in` may be a program's output, which must not be replaced unasked.
        let may_be_output =
            extension.is_none() && is_input_name(test) && has_extension(&name_key(&found.0), &["out"]);
        let (path, output) = if may_be_output && mode != Mode::Check {
            let name = with_answer_extension(test, "ans");
            (found.0.with_file_name(name.file_name().unwrap_or_default()), Some(found))
        } else {
            (found.0, None)
        };
        let (candidates, key) =
            (self.files.candidates(test, location, extension).into_iter(), name_key(&path));
        Target { path, preferred: candidates.take_while(|it| name_key(it) != key).collect(), output }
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

/// Equal for the paths that differ only in letter case and compression.
fn name_key(path: &Path) -> PathBuf {
    without_compression(path.as_os_str().as_encoded_bytes()).to_ascii_lowercase().to_path_lossy().into()
}

/// The names of the tests in the file, if it is an archive. Fails if some of them should get no answer file after all.
fn members(path: &Source, filter: MemberFilter) -> Result<Vec<Name>> {
    let (mut names, mut fault) = (Vec::new(), None);
    let _ = Sources::list(std::slice::from_ref(path), filter).allowing_unmatched_globs().walk(&mut |found| {
        match found {
            WalkItem::Member(member) if member.is_duplicate() => {
                fault = member.open().err().map(|error| (member.name, error))
            }
            WalkItem::Member(Member { name, .. }) | WalkItem::Open(name, _) if name.is_in_archive => {
                names.push(name)
            }
            WalkItem::Unread(name, error) if !names.is_empty() => fault = Some((name, error)),
            _ => {}
        }
        Ok(())
    });
    fault.map_or(Ok(names), |(name, error)| Err(error).context(name.to_string()))
}
