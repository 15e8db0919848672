import io
import json
import os
import shutil
import tarfile

import pytest

from convlab_msp import InputError, Tracker
from convlab_msp.resources import BUNDLED_TRACKER
from convlab_msp.storage import Saved, read_saved, write_saved


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED_TRACKER, tmp_path / "tracker")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"format": 2}, "format 2, newer than"),
        ({"kind": "os:system"}, "no tracker of the kind"),
        ({"schema": {"a": {"b": {}}}}, "damaged"),
        ({"settings": None}, "damaged"),
    ],
)
def test_a_description_that_cannot_be_used_is_refused(folder, edit, message):
    path = folder / "tracker.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | edit))
    with pytest.raises(InputError, match=message):
        Tracker.load(folder)


@pytest.mark.parametrize("name", ["tracker.json", "tokenizer.json", "network.onnx"])
def test_a_cut_off_or_missing_file_is_named(folder, cli, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:5000])
    assert cli("track", "--model", folder, stdin="hello").refused(folder, name)
    (folder / name).unlink()
    assert cli("track", "--model", folder, stdin="hello").refused(folder, name)


def test_an_archive_is_read_without_unpacking_anything(folder, tmp_path, monkeypatch):
    path = tmp_path / "inner" / "model.tar.gz"
    path.parent.mkdir()
    monkeypatch.chdir(path.parent)
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        archive.add(folder, "tracker")
        for name in ("../escaped", "tracker/../../escaped", str(tmp_path / "escaped"), "weights.th"):
            archive.addfile(tarfile.TarInfo(name), io.BytesIO())
        link = tarfile.TarInfo("tracker/network.onnx")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "escaped")
        archive.addfile(link)
    before = set(tmp_path.rglob("*"))
    assert Tracker.load(path).session().update(user="a train to Ely").state == {"train": {"destination": "ely"}}
    assert set(tmp_path.rglob("*")) == before
    path.write_bytes(path.read_bytes()[:100_000])
    with pytest.raises(InputError, match=r"whole model\.tar\.gz"):
        Tracker.load(path)


def test_a_failed_export_leaves_the_folder_whole(folder, tmp_path, cli, monkeypatch):
    before = contents(folder)
    write_saved(Saved(read_saved(folder).description, {"network.onnx": b"x", "tokenizer.json": b"x"}), tmp_path / "bad")
    assert cli("export", tmp_path / "bad", folder).refused("damaged")
    rename = os.rename

    def full_disk(source, target):
        if source.name == "new":
            raise OSError(28, "No space left on device")
        rename(source, target)

    monkeypatch.setattr(os, "rename", full_disk)
    assert cli("export", BUNDLED_TRACKER, folder).refused("No space left")
    assert contents(folder) == before
    assert {path.name for path in tmp_path.iterdir()} == {"bad", "tracker"}


def test_export_never_destroys_other_files(folder, tmp_path, cli):
    (folder / "notes.txt").write_text("mine")
    assert cli("export", BUNDLED_TRACKER, folder).status == 0
    assert (folder / "notes.txt").read_text() == "mine"
    assert cli("export", BUNDLED_TRACKER, tmp_path).refused("is not a saved tracker")
