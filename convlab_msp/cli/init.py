"""`convlab-msp init`."""

from argparse import Namespace
from pathlib import Path

from convlab_msp.cli.terminal import printable
from convlab_msp.corpora.files import reading
from convlab_msp.errors import at
from convlab_msp.resources import PROJECT_FOLDERS, shipped

_PLUGIN = "convlab_msp.training"


def run(arguments: Namespace) -> None:
    folder: Path = arguments.folder
    with at(folder), reading():
        for name in PROJECT_FOLDERS:
            for source in sorted(shipped(name).rglob("*.*")):
                if "__pycache__" not in source.parts:
                    _copy(source, folder / name / source.relative_to(shipped(name)))
        plugins = folder / ".allennlp_plugins"
        listed = plugins.read_text(encoding="utf-8-sig").split() if plugins.exists() else []
        if _PLUGIN not in listed:
            plugins.write_text("\n".join([*listed, _PLUGIN]) + "\n", encoding="utf-8")
    print(printable(f"Next, in {folder}: allennlp train configs/quickstart.jsonnet -s runs/quickstart"))


def _copy(source: Path, target: Path) -> None:
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read_bytes())
    elif target.read_bytes() != source.read_bytes():
        print(printable(f"Kept your {target}"))
