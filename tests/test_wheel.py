import json
import shutil
import subprocess
import sys

from tests.conftest import ROOT


def test_a_wheel_tracks_outside_the_checkout_offline_and_without_torch(tmp_path):
    def run(*command, **options):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)

    unwanted = shutil.ignore_patterns(".*", "runs", "build", "*.egg-info", "__pycache__")
    source, uv = shutil.copytree(ROOT, tmp_path / "source", ignore=unwanted), (sys.executable, "-m", "uv")
    run(*uv, "build", source, "--out-dir", "dist", check=True)
    shutil.rmtree(source)
    run(*uv, "venv", "env", "--python", sys.executable, check=True)
    run(*uv, "pip", "install", "--python", "env", *(tmp_path / "dist").glob("*.whl"), check=True)
    command, offline = tmp_path / "env/bin/convlab-msp", {"HF_HUB_OFFLINE": "1", "HOME": str(tmp_path / "home")}

    (tmp_path / "home").mkdir()
    assert not list(tmp_path.glob("env/lib/*/site-packages/torch"))
    run(command, "init", "project", check=True)
    tracked = run(command, "track", "project/examples/conversation.txt", "--json", env=offline, check=True)
    assert json.loads(tracked.stdout)["turns"][0]["state"]["hotel"]["area"] == "north"
    assert not list((tmp_path / "home").iterdir()), "tracking leaves nothing behind, such as a telemetry store"
    assert (tmp_path / "project/configs/ablations/5_msp_full.jsonnet").exists()
    assert list(tmp_path.glob("env/lib/*/site-packages/convlab_msp/server/static/index.html"))
    for arguments, named in ((("simulate", "msp_rule"), "docs/install.md"), (("evaluate", "woz"), "CONVLAB_MSP_DATA")):
        refused = run(command, *arguments, env=offline)
        assert refused.returncode == 2 and named in refused.stderr and refused.stderr.count("\n") == 1
