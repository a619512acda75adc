//! Opens the sources one after the other, and hands on their inputs.

use std::{
    fs::File,
    io,
    ops::Range,
    path::{Path, PathBuf},
};

use super::{
    filter::MemberFilter,
    glob::Glob,
    item::{Visit, WalkError, WalkItem},
    listing::Listing,
    member::{Member, Storage},
    name::{Name, Source},
    picker::TestPicker,
    progress::ReadProgress,
    shard, tar, zip,
};
use crate::{
    compression::{Format, unsupported},
    input::{Input, Shard},
    parallel::Closed,
    text::printable,
};

/// A source as far as it is known before it is opened.
pub(super) enum Root {
    /// A file or a pipe, which may turn out to be an archive.
    Path,
    /// An archive, and the path of a member or a folder in it.
    Within(PathBuf, PathBuf),
    Folder(io::Result<Listing>),
    /// A file that is one input, whatever it holds.
    File(File),
    /// A stream that is one input, whatever it holds.
    #[cfg(any(test, fuzzing))]
    Reader(Box<dyn io::Read + Send>),
}

#[allow(clippy::large_enum_variant, reason = "one is passed at a time, and never stored")]
pub(super) enum Opened<'a> {
    Zip(Input<'static>, Listing),
    Tar(Input<'static>, TestPicker<'a>),
    File(Input<'static>),
}

/// Finds out from its first bytes what a file or a pipe is. `inner` is a path in it.
pub(super) fn open_path<'a>(
    path: Source,
    inner: Option<&Path>,
    filter: &'a MemberFilter,
) -> io::Result<Opened<'a>> {
    let mut input = Input::of_file(path.file()?)?;
    zip::reject_partial(&mut input)?;
    match (input.content, input.format, &input.file) {
        (Format::Tar, ..) => Ok(Opened::Tar(input, TestPicker::of_archive(filter, path, inner))),
        (_, Format::Zip, Some(file)) => {
            let listing = zip::list(file, TestPicker::of_archive(filter, path, inner))?;
            // Progress counts only the members' own bytes.
            file.forget_reads();
            Ok(Opened::Zip(input, listing))
        }
        (Format::Zip, ..) => Err(unsupported(
            "a zip cannot be read from a pipe, or compressed again: save it as a file, and name that",
        )),
        _ if inner.is_some() => Err(io::ErrorKind::NotADirectory.into()),
        _ => Ok(Opened::File(input)),
    }
}

/// Says which of the tests are wanted.
pub(super) enum Share {
    All,
    /// The members of a lone folder or zip that belong to this shard. A lone file is handed on, to be cut by bytes.
    OfLonePath(Shard),
    /// The tests with these indices, counted through all sources.
    Tests(Range<usize>),
}

pub(super) struct Walk<'a> {
    filter: &'a MemberFilter,
    share: Share,
    /// The number of tests so far, wanted or not.
    tests: usize,
    progress: ReadProgress,
    /// Whether there is only one source.
    is_alone: bool,
    /// The globs without `!` that have fitted no member so far.
    unmatched: Vec<Glob>,
    /// The number of sources that may still turn out to be archives, and so have a member for such a glob.
    unopened: usize,
    /// A folder or an archive among the sources, for the message on such a glob.
    container: Option<Source>,
    last_notes: Vec<String>,
}

impl<'a> Walk<'a> {
    /// Each of the `globs` must fit some member.
    pub(super) fn new(
        filter: &'a MemberFilter,
        share: Share,
        globs: Vec<Glob>,
        progress: ReadProgress,
    ) -> Self {
        Self {
            filter,
            share,
            tests: 0,
            progress,
            is_alone: false,
            unmatched: globs,
            unopened: 0,
            container: None,
            last_notes: Vec::new(),
        }
    }

    pub(super) fn run(mut self, roots: Vec<(Source, Root)>, visit: Visit) -> Result<(), Closed> {
        self.is_alone = roots.len() == 1;
        for (source, root) in &roots {
            match root {
                Root::Folder(listing) => self.count_matches(source, listing.as_ref().ok()),
                _ => self.unopened += 1,
            }
        }
        for (source, root) in roots {
            if self.has_unmatched_glob() {
                break;
            }
            match self.visit_root(&source, root, visit) {
                Ok(()) => {}
                Err(WalkError::Io(error)) => {
                    self.count_matches(&source, None);
                    visit(WalkItem::Unread(Name::of(&source), error))?;
                }
                Err(WalkError::Closed) => return Err(Closed),
            }
        }
        if let (Some(glob), Some(container)) = (self.unmatched.first(), &self.container) {
            let (glob, place) =
                (glob.to_string(), if self.is_alone { "it" } else { "it or in another input" });
            let cause = format!(
                "--glob '{}' fits no file in {place}; a pattern with a `/` is for the whole path below the one given",
                printable(glob.as_bytes())
            );
            visit(WalkItem::Unread(Name::of(container), unsupported(cause)))?;
        }
        // Any earlier, these notes would move the inputs behind them, and a seeded sample goes by those places.
        self.last_notes.into_iter().map(WalkItem::Note).try_for_each(visit)
    }

    fn visit_root(&mut self, source: &Source, root: Root, visit: Visit) -> Result<(), WalkError> {
        self.unopened -= usize::from(!matches!(root, Root::Folder(_)));
        let opened = match root {
            Root::Path => open_path(source.clone(), None, self.filter)?,
            Root::Within(archive, inner) => open_path(archive.into(), Some(&inner), self.filter)?,
            Root::Folder(listing) => return self.visit_listing(source, listing?, visit),
            Root::File(file) => Opened::File(Input::of_file(file)?),
            #[cfg(any(test, fuzzing))]
            Root::Reader(reader) => Opened::File(Input::new(crate::compression::Stream::new(reader), None)?),
        };
        match opened {
            Opened::Zip(input, listing) => {
                self.progress.watch(&input);
                if let (Share::All, Some(file)) = (&self.share, input.file) {
                    self.progress.replace_in_total(file.len(), listing.lens().sum());
                }
                self.visit_listing(source, listing, visit)
            }
            Opened::Tar(..) if !matches!(self.share, Share::All) => Err(unsupported(shard::NO_TAR).into()),
            Opened::Tar(input, picker) => {
                self.progress.watch(&input);
                self.visit_listing(source, tar::walk(input, picker, visit)?, visit)
            }
            // One file of many is opened again by the worker that gets it.
            Opened::File(Input { file: Some(file), .. }) if !self.is_alone && !source.is_stdin() => {
                let member = Member { name: Name::of(source), len: file.len(), storage: Storage::Disk(None) };
                Ok(self.visit_member(member, visit)?)
            }
            Opened::File(input) => {
                self.progress.watch(&input);
                Ok(visit(WalkItem::Open(Name::of(source), input))?)
            }
        }
    }

    fn visit_listing(&mut self, source: &Source, listing: Listing, visit: Visit) -> Result<(), WalkError> {
        self.count_matches(source, Some(&listing));
        if self.has_unmatched_glob() {
            return Ok(());
        }
        if let Share::OfLonePath(shard) = self.share {
            let lens = Vec::from_iter(listing.lens());
            let tests = shard::tests_of(shard, &lens);
            self.progress.set_total(Some(lens[tests.clone()].iter().sum()));
            self.share = Share::Tests(tests);
        }
        self.last_notes.extend(listing.last_notes);
        listing.notes.into_iter().map(WalkItem::Note).try_for_each(&mut *visit)?;
        listing.members.into_iter().try_for_each(|member| self.visit_member(member, visit))?;
        listing.no_match.map_or(Ok(()), |error| Err(error.into()))
    }

    fn visit_member(&mut self, member: Member, visit: Visit) -> Result<(), Closed> {
        let is_wanted = !matches!(&self.share, Share::Tests(tests) if !tests.contains(&self.tests));
        self.tests += 1;
        if is_wanted { visit(WalkItem::Member(member)) } else { Ok(()) }
    }

    /// A source that has an error of its own excuses every glob, since that error says more.
    fn count_matches(&mut self, source: &Source, listing: Option<&Listing>) {
        let listing = listing.filter(|listing| listing.no_match.is_none());
        self.unmatched.retain(|glob| listing.is_some_and(|listing| listing.unmatched.contains(glob)));
        self.container.get_or_insert_with(|| source.clone());
    }

    /// Whether a glob is sure to fit nothing. The walk then ends at once, so that no work is done in vain.
    fn has_unmatched_glob(&self) -> bool {
        self.unopened == 0 && self.container.is_some() && !self.unmatched.is_empty()
    }
}
