"""The configs, pipelines and examples: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
BUNDLED_TRACKER = PACKAGE / "bundled"
PROJECT_FOLDERS = ("configs", "pipelines", "examples")


def shipped(folder: str) -> Path:
    in_wheel = PACKAGE / "project" / folder
    return in_wheel if in_wheel.is_dir() else PACKAGE.parent / folder
