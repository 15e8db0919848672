"""Copies the configs, pipelines and examples into the wheel. Everything else is in pyproject.toml."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithProjectFiles(build_py):
    def run(self) -> None:
        super().run()
        for folder in () if self.editable_mode else ("configs", "pipelines", "examples"):
            target = Path(self.build_lib, "convlab_msp", "project", folder)
            shutil.copytree(folder, target, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))


setup(cmdclass={"build_py": BuildWithProjectFiles})
