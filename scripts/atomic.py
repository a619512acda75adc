"""Writes a file so that it is either old or complete, by the same rules as the gridbatch command."""

import errno
import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

ACL_ATTRIBUTE = "system.posix_acl_access"
CREATE_FLAGS = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


def hidden_name_beside(path: Path) -> Path:
    return path.with_name(f".gridbatch-{uuid.uuid4().hex}")


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Put the file in place if the block ends without an error. A replaced file is never open to anyone new."""
    check_replaceable(path)
    target = Path(os.path.realpath(path))
    is_replaced, temporary = target.exists(), hidden_name_beside(target)
    # Nobody else may open the new file before it has the old file's permissions.
    mode = 0o600 if is_replaced else 0o666
    unnamed = open_unnamed(target.parent, mode)
    try:
        with os.fdopen(os.open(temporary, CREATE_FLAGS, mode) if unnamed is None else unnamed, "wb") as file:
            if is_replaced:
                inherit_access(file.fileno(), target)
            yield file
            file.flush()
            os.fsync(file.fileno())
            if unnamed is not None:
                # Python follows the link only if it gets a descriptor, which an absolute path then ignores.
                os.link(f"/proc/self/fd/{unnamed}", temporary, src_dir_fd=unnamed)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def check_replaceable(path: Path) -> None:
    name = repr(str(path))
    if is_descriptor(path) or (path.exists() and not path.is_file()):
        raise OSError(f"{name} is no regular file")
    # Renaming asks only the folder's permission. A file that nobody may write is protected from root too.
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise OSError(f"{name} is read-only")


def is_descriptor(path: Path) -> bool:
    """Tell whether the path leads to a name such as `/dev/fd/3`, whose file the shell may be adding to."""
    for _ in range(40):
        folder = Path(os.path.realpath(path.parent))
        if folder.name == "fd" and folder.parts[1] in ("proc", "dev"):
            return True
        if not path.is_symlink():
            return False
        path = folder / path.readlink()
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), str(path))


def open_unnamed(folder: Path, mode: int) -> int | None:
    """On Linux a file can get its name only when it is whole, so that no kill leaves it behind."""
    if sys.platform == "linux" and Path("/proc/self/fd").is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, mode)
    return None


def inherit_access(file: int, old_path: Path) -> None:
    """Give the file the owner, the group, the mode and the ACL of the old one, as far as the system allows."""
    if sys.platform == "win32":
        return
    old = old_path.stat()
    try:
        os.fchown(file, old.st_uid, old.st_gid)
    except OSError:
        # Only root may give a file away, but a member of its group may keep that.
        with suppress(OSError):
            os.fchown(file, -1, old.st_gid)
    new, acl, mode = os.fstat(file), read_acl(old_path), old.st_mode
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        mode &= 0o777
    if new.st_gid != old.st_gid:
        # Anybody may have come into the group, or have left it. An ACL may have barred anybody.
        shared = 0 if acl else mode >> 3 & mode & 0o7
        acl, mode = None, mode & 0o700 | shared << 3 | shared
    if acl:
        os.setxattr(file, ACL_ATTRIBUTE, acl)
    elif read_acl(file):
        # The new file has got this ACL from its folder.
        os.removexattr(file, ACL_ATTRIBUTE)
    os.fchmod(file, mode)


def read_acl(file: Path | int) -> bytes | None:
    try:
        return os.getxattr(file, ACL_ATTRIBUTE) if sys.platform == "linux" else None
    except OSError as error:
        if error.errno in (errno.ENODATA, errno.ENOTSUP):
            return None
        raise
