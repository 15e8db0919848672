"""Saved trackers on disk: a folder, or the same files under `tracker/` in a training archive."""

import hashlib
import json
import os
import re
import shutil
import tarfile
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from convlab_msp.corpora.files import parse_json
from convlab_msp.errors import InputError, at

FORMAT = 1
DESCRIPTION, TOKENIZER, GRAPH = "tracker.json", "tokenizer.json", "network.onnx"
ARCHIVE_FOLDER = "tracker"
LARGEST_TRACKER = 2 << 30
"""An ONNX graph cannot be larger, so nothing larger is unpacked."""

_NAME = r"[a-z_]+\.(json|onnx|safetensors)"


@dataclass(frozen=True)
class Saved:
    """A tracker's description (its kind, schema and settings) and the contents of its other files."""

    description: dict[str, Any]
    files: dict[str, bytes]

    def describing(self, **details: Any) -> "Saved":
        return Saved(self.description | details, self.files)

    def file(self, name: str) -> bytes:
        if name not in self.files:
            raise InputError(f"{name} is missing")
        return self.files[name]


def read_saved(path: Path) -> Saved:
    """Reads a folder, a training run's folder or a `model.tar.gz`. Nothing is unpacked to disk or unpickled."""
    with at(path):
        try:
            files = _read_folder(path) if path.is_dir() else _read_archive(path)
        except OSError as error:
            raise InputError(error.strerror or f"the archive is damaged ({error})") from None
        except (tarfile.TarError, EOFError, zlib.error):
            raise InputError("this is neither a saved tracker's folder nor a whole model.tar.gz") from None
        if DESCRIPTION not in files:
            raise InputError(f"this is not a saved tracker: it has no {DESCRIPTION}")
        with at(DESCRIPTION):
            description = parse_json(files.pop(DESCRIPTION).decode("utf-8-sig", errors="replace"))
        return Saved(description, _checked(description, files))


def _read_folder(folder: Path) -> dict[str, bytes]:
    if not (folder / DESCRIPTION).exists():
        folder /= ARCHIVE_FOLDER
    if not (folder / DESCRIPTION).exists():
        return {}
    return {
        file.name: file.read_bytes() for file in folder.iterdir() if re.fullmatch(_NAME, file.name) and file.is_file()
    }


def _read_archive(path: Path) -> dict[str, bytes]:
    files, size = {}, 0
    with tarfile.open(path) as archive:
        for member in archive:
            # A name is only ever the last part of a path, so that an export cannot be led out of its folder.
            folder, _, name = member.name.removeprefix("./").rpartition("/")
            wanted = folder == ARCHIVE_FOLDER and re.fullmatch(_NAME, name)
            if wanted and member.isfile() and (contents := archive.extractfile(member)):
                if (size := size + member.size) > LARGEST_TRACKER:
                    raise InputError(f"{member.name} is over the limit of {LARGEST_TRACKER >> 30} GiB")
                files[name] = contents.read()
    return files


def _checked(description: Any, files: dict[str, bytes]) -> dict[str, bytes]:
    """The files that the description lists. Any others are the user's own."""
    version = description.get("format") if isinstance(description, dict) else None
    if not isinstance(version, int):
        raise InputError(f"{DESCRIPTION} has no format version")
    if version > FORMAT:
        raise InputError(f"this tracker has format {version}, newer than this release's {FORMAT}; upgrade convlab-msp")
    recorded = description.get("sha256")
    if not isinstance(recorded, dict):
        raise InputError(f"{DESCRIPTION} is damaged: it has no checksums")
    listed = {name: contents for name, contents in files.items() if name in recorded}
    for name, contents in listed.items():
        if recorded[name] != _digest(contents):
            raise InputError(f"{name} is damaged: its checksum differs from the one in {DESCRIPTION}")
    return listed


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()


def write_saved(saved: Saved, folder: Path) -> None:
    """Writes a tracker into a new or empty folder, or over another tracker, whose other files stay.

    The folder is built beside its place and swapped in, so a failure leaves an existing one whole.
    """
    digests = {name: _digest(contents) for name, contents in saved.files.items()}
    description = {"format": FORMAT, **saved.description, "sha256": digests}
    target = folder.resolve()
    with at(folder):
        if target.exists() and not (target / DESCRIPTION).exists() and (target.is_file() or any(target.iterdir())):
            raise InputError("it exists and is not a saved tracker; name a new or empty folder")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".saving-", dir=target.parent) as scratch:
                new, old = Path(scratch, "new"), Path(scratch, "old")
                if target.exists():
                    shutil.copytree(target, new, symlinks=True)
                new.mkdir(exist_ok=True)
                for name, contents in {DESCRIPTION: json.dumps(description).encode(), **saved.files}.items():
                    (new / name).unlink(missing_ok=True)
                    (new / name).write_bytes(contents)
                _swap(new, target, old)
        except OSError as error:
            raise InputError(f"cannot write: {error.strerror or error}") from None


def _swap(new: Path, target: Path, old: Path) -> None:
    if target.exists():
        os.rename(target, old)
    try:
        os.rename(new, target)
    except BaseException:
        if old.exists():
            os.rename(old, target)
        raise
