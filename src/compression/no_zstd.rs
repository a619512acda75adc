//! What stands for `zstd.rs` in a build without the feature `zstd`.

use std::io;

use super::{Stream, unsupported};

fn missing<T>() -> io::Result<T> {
    Err(unsupported("this is a zstd archive, and gridbatch was built without its feature `zstd`"))
}

pub(super) fn open(_: Stream) -> io::Result<Stream> {
    missing()
}

pub(super) fn unpack(_: &[u8], _: &mut [u8]) -> io::Result<usize> {
    missing()
}
