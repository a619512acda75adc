//! Says which members of a folder or an archive are wanted. Here a name is bytes, with `/` between its parts.

use bstr::ByteSlice;

use super::{
    glob::Glob,
    layout::{self, Role},
};

#[derive(Clone, Default)]
pub enum MemberFilter {
    /// Takes the members that are named like tests.
    #[default]
    Inputs,
    Globs(Vec<Glob>),
    /// Takes the files with this extension, such as `.ans`, or else all that are named like answer files. There may be none.
    Answers(Option<Vec<u8>>),
}

impl MemberFilter {
    fn globs(&self) -> &[Glob] {
        if let Self::Globs(globs) = self { globs } else { &[] }
    }

    /// The globs without `!`. If there are any, they take the place of the usual names.
    pub(super) fn includes(&self) -> impl Iterator<Item = &Glob> {
        self.globs().iter().filter(|glob| !glob.is_exclusion())
    }

    pub(super) fn has_includes(&self) -> bool {
        self.includes().next().is_some()
    }

    pub(super) fn excludes(&self, path: &[u8]) -> bool {
        self.globs().iter().any(|glob| glob.is_exclusion() && glob.matches(path))
    }

    /// Says what a file's name makes it. `path` is below the folder given, which is called `top`.
    pub(super) fn role(&self, top: &[u8], path: &[u8]) -> Role {
        let is_wanted = match self {
            Self::Answers(None) => layout::is_answer_path(&path.to_path_lossy()),
            Self::Answers(Some(extension)) => layout::extension(&layout::key(path)) == extension,
            _ if self.excludes(path) => false,
            _ if self.has_includes() => self.includes().any(|glob| glob.matches(path)),
            _ => return layout::role(top, path),
        };
        if is_wanted { Role::Test } else { Role::LeftOut }
    }
}

pub(super) fn is_hidden(part: &[u8]) -> bool {
    part.starts_with(b".") && part != b".." || part == b"__MACOSX"
}
