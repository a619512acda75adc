//! Handles owners and permissions. A file that replaces another is never open to anyone new.

use std::{
    fs::{File, Metadata},
    io,
    path::Path,
};

/// Fails if the file may not be written. A file that nobody may write is protected from root too.
pub(super) fn check_writable(_path: &Path, data: &Metadata) -> io::Result<()> {
    if data.permissions().readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    #[cfg(unix)]
    rustix::fs::access(_path, rustix::fs::Access::WRITE_OK)?;
    Ok(())
}

/// Fails if a file of this name exists.
pub(super) fn create(path: &Path, _mode: u32) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, _mode);
    options.write(true).create_new(true).open(path)
}

/// Gives the file the owner, the group, the mode and the ACL of the old one, as far as the system allows.
#[cfg(unix)]
pub(super) fn inherit(file: &File, old_path: &Path, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    // Only root may give a file away, but a member of its group may keep that.
    let _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
    let (new, mut acl, mut mode) = (file.metadata()?, acl::read(old_path)?, old.mode());
    if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
        mode &= 0o777;
    }
    if new.gid() != old.gid() {
        // The group changes, so only what both it and the others had is kept. An ACL may have barred anybody.
        let shared = if acl.take().is_some() { 0 } else { mode >> 3 & mode & 0o7 };
        mode = mode & 0o700 | shared << 3 | shared;
    }
    acl::write(file, acl.as_deref())?;
    file.set_permissions(PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
pub(super) fn inherit(file: &File, _: &Path, old: &Metadata) -> io::Result<()> {
    file.set_permissions(old.permissions())
}

#[cfg(target_os = "linux")]
mod acl {
    use std::{fs::File, io, path::Path};

    use rustix::{
        fs::{XattrFlags, fremovexattr, fsetxattr, getxattr},
        io::Errno,
    };

    const ATTRIBUTE: &str = "system.posix_acl_access";

    /// Linux allows no longer value for any attribute.
    const MAX_ATTRIBUTE_LEN: usize = 64 << 10;

    pub(super) fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
        let mut acl = vec![0; MAX_ATTRIBUTE_LEN];
        Ok(if_any(getxattr(path, ATTRIBUTE, &mut acl[..]))?.map(|len| acl[..len].into()))
    }

    /// Sets the ACL. `None` takes away the one that a new file gets from its folder.
    pub(super) fn write(file: &File, acl: Option<&[u8]>) -> io::Result<()> {
        match acl {
            Some(acl) => Ok(fsetxattr(file, ATTRIBUTE, acl, XattrFlags::empty())?),
            None => if_any(fremovexattr(file, ATTRIBUTE)).map(drop),
        }
    }

    fn if_any<T>(result: Result<T, Errno>) -> io::Result<Option<T>> {
        match result {
            Err(Errno::NODATA | Errno::NOTSUP) => Ok(None),
            result => Ok(Some(result?)),
        }
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
mod acl {
    use std::{fs::File, io, path::Path};

    pub(super) fn read(_: &Path) -> io::Result<Option<Vec<u8>>> {
        Ok(None)
    }

    pub(super) fn write(_: &File, _: Option<&[u8]>) -> io::Result<()> {
        Ok(())
    }
}
