//! From paths to what they stand for.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{
    folder::{self, Listing},
    found::{Found, Stop, Visit},
    member::{Member, Storage},
    name::{Name, Source, archive_of},
    pick::Pick,
    picker::Picker,
    tar, zip,
};
use crate::{
    compression::{Format, Stream, refusal},
    files::Identity,
    input::Input,
    parallel::Closed,
};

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
    Folder(io::Result<Listing>),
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
        let (is_alone, mut last_notes) = (self.roots.len() == 1, Vec::new());
        for (source, root) in self.roots {
            match walk_root(&source, root, &self.pick, is_alone, &mut last_notes, visit) {
                Ok(()) => {}
                Err(Stop::Io(error)) => visit(Found::Unread(Name::of(&source), error))?,
                Err(Stop::Closed) => return Err(Closed),
            }
        }
        // Any earlier, they would move the inputs behind them, and a seeded sample goes by those places.
        last_notes.into_iter().map(Found::Note).try_for_each(visit)
    }
}

fn walk_root(
    source: &Source,
    root: Root,
    pick: &Pick,
    is_alone: bool,
    later_notes: &mut Vec<String>,
    visit: Visit,
) -> Result<(), Stop> {
    let name = Name::of(source);
    let (archive, inner) = match root {
        Root::Path => (source.clone(), None),
        Root::Within(archive, inner) => (Source(archive), Some(inner)),
        Root::File(file) => return Ok(visit(Found::Open(name, Input::of_file(file)?))?),
        Root::Reader(reader) => return Ok(visit(Found::Open(name, Input::new(Stream::new(reader), None)?))?),
        Root::Folder(listing) => {
            let Listing { members, notes, last_notes, no_match } = listing?;
            later_notes.extend(last_notes);
            let mut found = notes.into_iter().map(Found::Note).chain(members.into_iter().map(Found::Member));
            found.try_for_each(visit)?;
            return no_match.map_or(Ok(()), |error| Err(error.into()));
        }
    };
    let mut input = Input::of_file(archive.file()?)?;
    zip::refuse_disguised(&mut input)?;
    let mut picker = Picker::of_archive(pick, archive, inner.as_deref());
    match (input.content, input.format, &input.file) {
        (Format::Tar, ..) => tar::walk(input, &mut picker, visit)?,
        (_, Format::Zip, Some(file)) => zip::walk(file, &mut picker, visit)?,
        (Format::Zip, ..) => {
            let cause =
                "a zip cannot be read from a pipe, or compressed again: save it as a file, and name that";
            return Err(refusal(cause).into());
        }
        _ if inner.is_some() => return Err(io::Error::from(io::ErrorKind::NotADirectory).into()),
        // One file of many is opened again by the worker that gets it.
        (.., Some(file)) if !is_alone && !source.is_stdin() => {
            return Ok(visit(Found::Member(Member { name, len: file.len(), storage: Storage::Disk(None) }))?);
        }
        _ => return Ok(visit(Found::Open(name, input))?),
    }
    let no_match = picker.no_match();
    later_notes.extend(picker.notes);
    no_match.map_or(Ok(()), |error| Err(error.into()))
}
