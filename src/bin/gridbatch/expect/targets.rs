//! Decides where each input's answers go.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridbatch::internal::{
    AnswerFiles, AnswerLocation, MemberFilter, Name, Source, Sources, WalkItem, is_input_name,
    is_named_as_archive, path_key, shown,
};

use super::{
    reserved::ReservedPaths,
    update::{Mode, Update},
};

pub(crate) struct Options<'a> {
    pub(crate) mode: Mode,
    pub(crate) filter: MemberFilter,
    pub(crate) extension: Option<&'a str>,
    pub(crate) into: Option<&'a Path>,
}

pub(crate) struct Targets<'a> {
    options: Options<'a>,
    pub(crate) files: AnswerFiles,
    reserved: ReservedPaths,
}

struct Target {
    path: PathBuf,
    /// The missing files that were looked for, best first.
    tried: Vec<PathBuf>,
    /// A `NAME.out` that is left as it is, while `path` is written beside it.
    output: Option<Source>,
}

impl<'a> Targets<'a> {
    /// Refuses, before anything is written, what can be known of all but pipes. `sources` are those of `paths`.
    pub(crate) fn new(paths: &[Source], sources: &Sources, options: Options<'a>) -> Result<Self> {
        let reserved = ReservedPaths::new(sources.files().filter_map(|(_, id)| id).collect());
        let mut targets = Self { options, files: AnswerFiles::default(), reserved };
        // An archive stands for its members, and gets no answer file itself.
        for (name, _) in sources
            .files()
            .filter(|(name, _)| !name.source.is_stdin() && !is_named_as_archive(&name.source.0))
        {
            let target = targets.target(&name)?;
            targets.reserved.claim(&name, &target.path, &target.tried)?;
        }
        if targets.options.into.is_some() && targets.options.mode != Mode::Check {
            for path in paths.iter().filter(|path| path.identity().is_some()) {
                for name in member_names(path, targets.options.filter.clone())? {
                    // A name that leads out fails alone, in its turn.
                    if let Ok(target) = targets.target(&name) {
                        targets.reserved.claim(&name, &target.path, &target.tried)?;
                    }
                }
            }
        }
        targets.reserved.release_files();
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
        self.reserved
            .claim(name, &target.path, &target.tried)?
            .then(|| Update::start(target.path, target.output, self.options.mode, &mut self.files))
            .transpose()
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
        let is_inside = self.reserved.is_inside(&target.path, into)?;
        ensure!(is_inside, "{}: a link leads out of {}", shown(&target.path), shown(into));
        Ok(target)
    }

    fn find(&mut self, test: &Path, location: AnswerLocation) -> Target {
        let Options { mode, extension, .. } = self.options;
        let (found, tried) = self.files.search(test, location, extension);
        // A `.out` file of `NAME.in` may be a program's output, which must not be replaced unasked.
        if mode != Mode::Check
            && extension.is_none()
            && is_input_name(test)
            && path_key(&found.0).ends_with(b".out")
        {
            // The first path that was tried is `NAME.ans`.
            let path = found.0.with_file_name(tried[0].file_name().unwrap_or_default());
            return Target { path, tried, output: Some(found) };
        }
        Target { path: found.0, tried, output: None }
    }
}

/// The names of the tests in the file, if it is an archive. Fails if some of them should get no answer file after all.
fn member_names(path: &Source, filter: MemberFilter) -> Result<Vec<Name>> {
    let (mut names, mut fault) = (Vec::new(), None);
    let _ = Sources::list(std::slice::from_ref(path), filter).allowing_unmatched_globs().walk(&mut |item| {
        match item {
            WalkItem::Member(member) if member.is_duplicate() => {
                fault = member.open().err().map(|error| (member.name, error))
            }
            WalkItem::Member(member) if member.name.is_in_archive => names.push(member.name),
            WalkItem::Open(name, _) if name.is_in_archive => names.push(name),
            WalkItem::Unread(name, error) if !names.is_empty() => fault = Some((name, error)),
            _ => {}
        }
        Ok(())
    });
    fault.map_or(Ok(names), |(name, error)| Err(error).context(name.to_string()))
}
