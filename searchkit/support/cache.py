"""Files that can be made again: tables and compiled code.

A file is a header of 64 bytes and then its payload. The header holds `MAGIC`, the format version
and the payload's CRC-32 (little-endian, 32 bits each), the payload's length (64 bits), and the
SHA-256 of the key that says what the payload is. The rest is zeros.
"""

import contextlib
import hashlib
import mmap
import os
import struct
import uuid
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

FORMAT_VERSION = 1
MAGIC = b"searchkit\0\0\0"
KINDS = ("tables", "code")
_HEADER = struct.Struct("<12sIIQ32s4x")


class DamagedFileError(Exception):
    """A file is not what was written under its name."""


def folder() -> Path:
    """`SEARCHKIT_CACHE`, or the user's cache folder."""
    import platformdirs

    chosen = os.environ.get("SEARCHKIT_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("searchkit")


def path_of(kind: str, name: str, key: str) -> Path:
    """Where the payload with this key is kept. The name is only for people to read."""
    digest = hashlib.sha256(key.encode()).hexdigest()[:20]
    return folder() / kind / f"{name}-{digest}.v{FORMAT_VERSION}.searchkit"


def read(path: Path, key: str) -> memoryview:
    """Map a file into memory, check all of it, and give its payload."""
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_size < _HEADER.size:
            raise DamagedFileError
        whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    payload = whole[_HEADER.size :]
    if whole[: _HEADER.size] != _header(key, payload):
        raise DamagedFileError
    return payload


def write(path: Path, key: str, payload: memoryview) -> None:
    """Write a file whole or not at all, whoever else is writing or reading it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with drafting(path) as draft, draft.open("wb") as file:
        file.write(_header(key, payload))
        file.write(payload)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A file beside this one, which takes its place if all goes well."""
    draft = path.with_name(f"{path.name}.{uuid.uuid4().hex}.partial")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def lock(path: Path) -> AbstractContextManager[object]:
    """A lock for whoever builds this file. The system frees it if its holder is killed."""
    from filelock import FileLock

    return FileLock(folder() / "locks" / f"{path.stem}.lock")


def remove_drafts(path: Path) -> None:
    """Remove what killed writers left of this file. The caller holds its lock."""
    for draft in path.parent.glob(f"{path.name}.*.partial"):
        draft.unlink(missing_ok=True)


def files(kind: str) -> list[Path]:
    """Our files of one kind, with any drafts that a killed process left. Never a stranger's."""
    found = (folder() / kind).glob("*.searchkit*")
    return sorted(path for path in found if path.suffix in (".searchkit", ".partial"))


def _header(key: str, payload: memoryview) -> bytes:
    digest = hashlib.sha256(key.encode()).digest()
    return _HEADER.pack(MAGIC, FORMAT_VERSION, zlib.crc32(payload), payload.nbytes, digest)


def write_if_possible(path: Path, key: str, contents: bytes) -> None:
    """With no writable cache, each process makes the contents for itself."""
    with contextlib.suppress(OSError):
        write(path, key, memoryview(contents))
