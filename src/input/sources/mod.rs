//! Lists the inputs that paths stand for. A folder, a zip and a tar stand for their members, which are never joined.

mod answers;
mod folder;
mod links;
mod member;
mod name;
mod pick;
mod tar;
mod zip;

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

pub(crate) use self::{
    answers::AnswerFiles,
    member::Member,
    name::{Name, Source, shown},
    pick::{Pick, answer_path, is_input_name},
};
use self::{member::Storage, pick::Picker};
use super::Input;
use crate::{
    compression::{Format, Stream, refusal},
    files::Identity,
    parallel::Closed,
};

/// What a walk meets, in order.
pub(crate) enum Found<'a> {
    /// It can be opened later, on any thread.
    Member(Member),
    /// It must be read now.
    Open(Name, Input<'a>),
    Unread(Name, io::Error),
    Note(String),
}

type Visit<'a> = &'a mut dyn FnMut(Found) -> Result<(), Closed>;

/// Why the walk of one source ends early.
#[derive(thiserror::Error, Debug)]
enum Stop {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the caller has gone")]
    Closed,
}

impl From<Closed> for Stop {
    fn from(_: Closed) -> Self {
        Self::Closed
    }
}

/// Folders are listed at once, so that an output can be told from the inputs before anything is written.
#[derive(Default)]
pub(crate) struct Sources {
    roots: Vec<(Source, Root)>,
    pick: Pick,
}

enum Root {
    /// A file or a pipe, which may turn out to be an archive.
    Path,
    /// An archive, and the path of a member or a folder in it.
    Within(PathBuf, PathBuf),
    Folder(io::Result<folder::Listing>),
    /// These two are one input, whatever they hold.
    File(File),
    Reader(Box<dyn Read + Send>),
}

impl Sources {
    pub(crate) fn list(sources: &[Source], pick: Pick) -> Self {
        let root = |source: &Source| match archive_of(&source.0) {
            _ if source.is_stdin() => Root::Path,
            Some((archive, inner)) => Root::Within(archive.into(), inner.into()),
            None if source.0.is_dir() => Root::Folder(folder::list(&source.0, &pick)),
            None => Root::Path,
        };
        Self { roots: sources.iter().map(|source| (source.clone(), root(source))).collect(), pick }
    }

    pub(crate) fn of_file(name: Source, file: File) -> Self {
        Self { roots: vec![(name, Root::File(file))], pick: Pick::default() }
    }

    pub(crate) fn of_reader(reader: impl Read + Send + 'static) -> Self {
        Self { roots: vec![(Source::from("-"), Root::Reader(Box::new(reader)))], pick: Pick::default() }
    }

    /// Makes a folder with no input worth only a note, if another path has one, as when a shell expands `*/`.
    pub(crate) fn excusing_empty_folders(mut self) -> Self {
        let is_empty = |root: &Root| matches!(root, Root::Folder(Ok(listing)) if listing.no_match.is_some());
        let has_inputs = !self.roots.iter().all(|(_, root)| is_empty(root));
        for (source, root) in self.roots.iter_mut().filter(|_| has_inputs) {
            if let Root::Folder(Ok(listing)) = root {
                listing.notes.extend(listing.no_match.take().map(|why| format!("{source}: note: {why}")));
            }
        }
        self
    }

    pub(crate) fn only_path(&self) -> Option<&Path> {
        if let [(source, _)] = &self.roots[..] { Some(&source.0) } else { None }
    }

    /// The files on disk that will be read, archives too, each with its identity if it is a regular file.
    pub(crate) fn files(&self) -> impl Iterator<Item = (Name, Option<Identity>)> {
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

    pub(crate) fn walk(self, visit: Visit) -> Result<(), Closed> {
        let is_alone = self.roots.len() == 1;
        for (source, root) in self.roots {
            match walk_root(&source, root, &self.pick, is_alone, visit) {
                Ok(()) => {}
                Err(Stop::Io(error)) => visit(Found::Unread(Name::of(&source), error))?,
                Err(Stop::Closed) => return Err(Closed),
            }
        }
        Ok(())
    }
}

fn walk_root(source: &Source, root: Root, pick: &Pick, is_alone: bool, visit: Visit) -> Result<(), Stop> {
    let name = Name::of(source);
    let (archive, inner) = match root {
        Root::Path => (source.clone(), None),
        Root::Within(archive, inner) => (Source(archive), Some(inner)),
        Root::File(file) => return Ok(visit(Found::Open(name, Input::of_file(file)?))?),
        Root::Reader(reader) => return Ok(visit(Found::Open(name, Input::new(Stream::new(reader), None)?))?),
        Root::Folder(listing) => {
            let folder::Listing { members, notes, no_match } = listing?;
            let mut found = notes.into_iter().map(Found::Note).chain(members.into_iter().map(Found::Member));
            found.try_for_each(visit)?;
            return no_match.map_or(Ok(()), |error| Err(error.into()));
        }
    };
    let input = Input::of_file(archive.file()?)?;
    let picker = Picker::of_archive(pick, archive, inner.as_deref());
    match (input.content, input.format, &input.file) {
        (Format::Tar, ..) => tar::walk(input, picker, visit),
        (_, Format::Zip, Some(file)) => zip::walk(file, picker, visit),
        (Format::Zip, ..) => Err(refusal(
            "a zip cannot be read from a pipe, or compressed again: save it as a file, and name that",
        )
        .into()),
        _ if inner.is_some() => Err(io::Error::from(io::ErrorKind::NotADirectory).into()),
        // One file of many is opened again by the worker that gets it.
        (.., Some(file)) if !is_alone && !source.is_stdin() => {
            Ok(visit(Found::Member(Member { name, len: file.len(), storage: Storage::Disk(None) }))?)
        }
        _ => Ok(visit(Found::Open(name, input))?),
    }
}

/// Splits a path that leads through a regular file.
fn archive_of(path: &Path) -> Option<(&Path, &Path)> {
    let archive =
        path.ancestors().find(|path| path.exists()).filter(|found| *found != path && found.is_file())?;
    Some((archive, path.strip_prefix(archive).ok()?))
}
