"""The docs' examples run, and their commands, configs and links exist."""

import json
import re
import runpy
import shlex
import subprocess
import sys

import pytest

from convlab_msp.cli.arguments import build_parser
from tests.conftest import PIZZA, ROOT

PAGES = [ROOT / "README.md", ROOT / "convlab_msp/bundled/MODEL_CARD.md", *sorted((ROOT / "docs").glob("*.md"))]
SLOW_OR_ENDLESS = ("multiwoz", "woz", "runs/", "serve", "500")


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [pytest.param(code, id=page.name) for page in PAGES for code in pattern.findall(page.read_text())]


@pytest.fixture
def project(cli, tmp_path, monkeypatch):
    cli("init", tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples(project, code):
    assert "assert " in code, "an example shows what it gives"
    exec(code, {})


@pytest.mark.parametrize("code", blocks("sh"))
def test_commands(project, cli, code):
    for command in re.split(r"\n| && ", code.strip()):
        words = shlex.split(command)
        assert all((ROOT / word).exists() for word in words if re.fullmatch(r"(configs|scripts)/[\w/.]+", word))
        if words[0] == "convlab-msp":
            build_parser().parse_args(words[1:])
            if not any(slow in command for slow in SLOW_OR_ENDLESS):
                assert cli(*words[1:], stdin="a train to Ely").status == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_own_pipeline_example(capsys):
    runpy.run_path(ROOT / "examples/own_pipeline.py", run_name="__main__")
    out = capsys.readouterr().out
    assert "01223" in out and "'food': 'italian'" in out


def test_the_experiment_script_writes_a_table_and_resumes(tiny, tmp_path):
    options = ["--seeds", "1", "--data", PIZZA / "dev.jsonl", "--overrides", json.dumps(tiny), "--out", tmp_path]
    command = [sys.executable, "scripts/run_experiments.py", *options, "configs/strategies/msp.jsonnet"]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    [archive] = tmp_path.glob("*/seed-1/model.tar.gz")
    written = archive.stat().st_mtime_ns
    # The same config by another path is the same run, and gives the table a second row.
    subprocess.run([*command, ROOT / command[-1]], cwd=ROOT, check=True, capture_output=True)
    assert archive.stat().st_mtime_ns == written
    assert "+0.0 (0.0 to 0.0)" in (tmp_path / "results.md").read_text()
