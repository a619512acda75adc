//! Turns paths into sources, which can be asked for their files and then walked.

use std::{fs::File, io, path::Path};

use super::{
    filter::MemberFilter,
    folder,
    item::{Visit, WalkItem},
    listing::Listing,
    name::{Name, Source, archive_of},
    progress::ReadProgress,
    shard,
    walk::{Opened, Root, Share, Walk, open_path},
};
use crate::{
    compression::unsupported,
    files::{self, FileId},
    input::Shard,
    parallel::Closed,
};

/// All inputs of a run. Folders are listed at once, so that an output can be told from the inputs before it is written.
#[derive(Default)]
pub struct Sources {
    roots: Vec<(Source, Root)>,
    filter: MemberFilter,
    shard: Option<Shard>,
    allows_unmatched_globs: bool,
    pub(crate) progress: ReadProgress,
}

impl Sources {
    pub fn list(sources: &[Source], filter: MemberFilter) -> Self {
        let root = |source: &Source| match archive_of(&source.0) {
            _ if source.is_stdin() => Root::Path,
            Some((archive, inner)) => Root::Within(archive.into(), inner.into()),
            None if source.0.is_dir() => Root::Folder(folder::list(&source.0, &filter)),
            None => Root::Path,
        };
        Self {
            roots: sources.iter().map(|source| (source.clone(), root(source))).collect(),
            filter,
            ..Self::default()
        }
    }

    pub fn of_file(name: Source, file: File) -> Self {
        Self { roots: vec![(name, Root::File(file))], ..Self::default() }
    }

    #[cfg(any(test, fuzzing))]
    pub(crate) fn of_reader(reader: impl io::Read + Send + 'static) -> Self {
        Self { roots: vec![(Source::from("-"), Root::Reader(Box::new(reader)))], ..Self::default() }
    }

    /// Makes a folder with no input worth only a note, if another path has one, as when a shell expands `*/`.
    pub fn excusing_empty_folders(mut self) -> Self {
        let is_empty = |root: &Root| matches!(root, Root::Folder(Ok(listing)) if listing.no_match.is_some());
        let has_inputs = !self.roots.iter().all(|(_, root)| is_empty(root));
        for (source, root) in self.roots.iter_mut().filter(|_| has_inputs) {
            if let Root::Folder(Ok(listing)) = root {
                listing.notes.extend(listing.no_match.take().map(|why| format!("{source}: note: {why}")));
            }
        }
        self
    }

    /// Lets a glob fit nothing. That is for a look at some of the paths, where it may be meant for another one.
    pub fn allowing_unmatched_globs(self) -> Self {
        Self { allows_unmatched_globs: true, ..self }
    }

    /// Keeps only the tests of this shard. A lone file stays in every shard, which can then cut it by bytes.
    pub fn in_shard(self, shard: Option<Shard>) -> Self {
        Self { shard, ..self }
    }

    pub(crate) fn only_path(&self) -> Option<&Path> {
        if let [(source, _)] = &self.roots[..] { Some(&source.0) } else { None }
    }

    /// The files on disk that will be read, archives too, each with its identity if it is a regular file.
    pub fn files(&self) -> impl Iterator<Item = (Name, Option<FileId>)> {
        self.roots.iter().flat_map(|(source, root)| {
            let (own, members) = match root {
                Root::Path => (Some(source.clone()), &[][..]),
                Root::Within(archive, _) => (Some(archive.into()), &[][..]),
                Root::Folder(Ok(listing)) => (None, &listing.members[..]),
                _ => (None, &[][..]),
            };
            let own = own.map(|source| (Name::of(&source), source.identity()));
            own.into_iter().chain(members.iter().map(|member| (member.name.clone(), member.identity())))
        })
    }

    pub fn walk(self, visit: Visit) -> Result<(), Closed> {
        let (share, total) = match self.shard {
            Some(shard) if self.roots.len() > 1 => match self.test_lens() {
                Ok(lens) => {
                    let tests = shard::tests_of(shard, &lens);
                    (Share::Tests(tests.clone()), Some(lens[tests].iter().sum()))
                }
                Err((source, error)) => return visit(WalkItem::Unread(Name::of(source), error)),
            },
            // A lone path is shared out when it is opened, as it may be a pipe.
            shard => (shard.map_or(Share::All, Share::OfLonePath), self.stored_len()),
        };
        self.progress.set_total(total);
        let globs = self.filter.includes().filter(|_| !self.allows_unmatched_globs).cloned().collect();
        Walk::new(&self.filter, share, globs, self.progress).run(self.roots, visit)
    }

    /// The stored bytes of all sources, unless one is a pipe. Nothing is opened, so an archive counts whole.
    fn stored_len(&self) -> Option<u64> {
        let file_len = |file: &File| files::regular(file).map(|data| data.len());
        let path_len =
            |path: &Path| path.metadata().map_or(Some(0), |data| data.is_file().then_some(data.len()));
        let lens = self.roots.iter().map(|(source, root)| match root {
            Root::Path if source.is_stdin() => file_len(&source.file().ok()?),
            Root::Path => path_len(&source.0),
            Root::Within(archive, _) => path_len(archive),
            Root::Folder(listing) => Some(listing.iter().flat_map(Listing::lens).sum()),
            Root::File(file) => file_len(file),
            #[cfg(any(test, fuzzing))]
            Root::Reader(_) => None,
        });
        lens.sum()
    }

    /// The stored length of each test, in order. It fails at the first source that cannot tell them.
    fn test_lens(&self) -> Result<Vec<u64>, (&Source, io::Error)> {
        let lens =
            self.roots.iter().map(|(source, root)| self.lens_in(source, root).map_err(|it| (source, it)));
        Ok(lens.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn lens_in(&self, source: &Source, root: &Root) -> io::Result<Vec<u64>> {
        let is_pipe = || source.is_stdin() || source.identity().is_none() && source.0.exists();
        let opened = match root {
            Root::Folder(Ok(listing)) => return Ok(listing.lens().collect()),
            Root::Folder(Err(error)) => return Err(io::Error::new(error.kind(), error.to_string())),
            Root::Within(archive, inner) => open_path(archive.into(), Some(inner), &self.filter)?,
            Root::Path if !is_pipe() => open_path(source.clone(), None, &self.filter)?,
            _ => return Err(unsupported(shard::NO_PIPE)),
        };
        match opened {
            Opened::Zip(_, listing) => Ok(listing.lens().collect()),
            Opened::Tar(..) => Err(unsupported(shard::NO_TAR)),
            Opened::File(input) => Ok(vec![input.file.ok_or_else(|| unsupported(shard::NO_PIPE))?.len()]),
        }
    }
}
