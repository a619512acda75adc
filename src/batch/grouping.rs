//! Gathers small inputs, so that one job takes many of them.

use crate::{
    input::{Found, Member, Sources},
    parallel::Closed,
};

/// A member up to this size is opened, unpacked and solved by one job.
const SMALL_MEMBER: u64 = 4 << 20;

/// A group ends when its members are so many, or so large.
const GROUP_MEMBERS: usize = 64;
const GROUP_BYTES: u64 = 1 << 20;

/// Each input comes with its ordinal.
#[allow(clippy::large_enum_variant, reason = "one is passed at a time, and never stored")]
pub(super) enum Listed<'a> {
    Small(Vec<(u64, Member)>),
    Other(u64, Found<'a>),
}

pub(super) fn walk(
    sources: Sources,
    mut visit: impl FnMut(Listed) -> Result<(), Closed>,
) -> Result<(), Closed> {
    // Opening a pipe may take for ever, and the files before it must not wait for that.
    let has_a_pipe = sources.only_path().is_none() && sources.files().any(|(_, identity)| identity.is_none());
    let most_members = if has_a_pipe { 1 } else { GROUP_MEMBERS };
    let (mut group, mut bytes, mut ordinal) = (Vec::new(), 0, 0);
    sources.walk(&mut |found| {
        ordinal += 1;
        let other = match found {
            Found::Member(member) if member.len <= SMALL_MEMBER => {
                bytes += member.len;
                group.push((ordinal, member));
                None
            }
            other => Some(other),
        };
        if !group.is_empty() && (other.is_some() || group.len() >= most_members || bytes >= GROUP_BYTES) {
            visit(Listed::Small(std::mem::take(&mut group)))?;
            bytes = 0;
        }
        other.map_or(Ok(()), |found| visit(Listed::Other(ordinal, found)))
    })?;
    if group.is_empty() { Ok(()) } else { visit(Listed::Small(group)) }
}
