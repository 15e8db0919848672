"""The service over real HTTP on loopback, and its page in headless Chromium."""

import contextlib
import json
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from convlab_msp.corpora.reading import read_dialogues
from convlab_msp.limits import Limits
from tests.conftest import ROOT

[TRIP] = read_dialogues(ROOT / "examples/conversation.txt")
TURNS = [turn.to_json() for turn in TRIP.turns]


@contextlib.contextmanager
def serving(*options):
    command = [sys.executable, "-m", "convlab_msp", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            [address] = re.findall(r"http://127\.0\.0\.1:\d+", process.stdout.readline())
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield client
        finally:
            process.terminate()
        logged = set(process.stdout.read().splitlines())
        assert logged <= {"WARNING:  Invalid HTTP request received."}, "neither words nor session ids are logged"


@pytest.fixture(scope="module")
def client():
    with serving() as client:
        yield client


def begin(client):
    return f"/sessions/{client.post('/sessions').json()['id']}"


def test_sessions_give_the_librarys_answers_side_by_side(client, tracker):
    def converse(_):
        path = begin(client)
        return [client.post(f"{path}/turns", json=turn).json() for turn in TURNS]

    expected = json.loads(json.dumps([turn.to_json() for turn in tracker.track(TRIP)]))
    with ThreadPoolExecutor(16) as pool:
        assert all(answers == expected for answers in pool.map(converse, range(16)))


def test_a_session_is_read_moved_to_the_stateless_call_and_deleted(client):
    path = begin(client)
    assert len(path) > 40
    first = client.post(f"{path}/turns", json=TURNS[0]).json()
    read = client.get(path).json()
    assert (read["turns"], read["state"]) == (1, first["state"])
    moved = client.post("/track", json=TURNS[1] | {"session": read["session"]}).json()
    assert moved == client.post(f"{path}/turns", json=TURNS[1]).json() | {"session": client.get(path).json()["session"]}
    assert client.delete(path).status_code == 204
    assert client.get(path).status_code == 404


def test_a_session_that_gave_up_its_cache_goes_on_the_same(client):
    paths = [begin(client) for _ in range(Limits.warm_sessions + 2)]
    for path in paths:
        client.post(f"{path}/turns", json=TURNS[0])
    cold, warm = (client.post(f"{path}/turns", json=TURNS[1]).json() for path in (paths[0], paths[-1]))
    assert cold == warm


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        (json.dumps({"user": "a" * 10_001}), 422, "user: over the limit of 10000 characters"),
        (json.dumps({"system": "hi"}), 422, "user"),
        (json.dumps({"user": 5}), 422, "user"),
        (json.dumps({"user": "hi", "sytem": "hi"}), 422, "sytem"),
        ('{"user": "\\ud83d", "\\ud83d": 1}', 422, ""),
        ('{"user": ', 422, "JSON"),
        ("[" * 100_000, 400, "body"),
        (" " * 1_100_000, 413, "limit of 1048576 bytes"),
        (iter([b" " * 600_000] * 2), 413, "limit of 1048576 bytes"),
    ],
    ids=range(9),
)
def test_a_rejected_turn_names_the_cause_and_changes_nothing(client, body, status, named):
    path = begin(client)
    client.post(f"{path}/turns", json=TURNS[0])
    before = client.get(path).json()
    answer = client.post(f"{path}/turns", content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == status and named in answer.json()["detail"]
    assert client.get(path).json() == before


def test_limits_on_sessions_drop_only_idle_ones():
    with serving("--max-sessions", "2", "--idle-seconds", "2") as client:
        active, idle = begin(client), begin(client)
        refused = client.post("/sessions")
        assert refused.status_code == 503 and "limit of 2 live sessions" in refused.text
        for _ in range(10):
            time.sleep(0.25)
            assert client.get(active).status_code == 200
        assert "idle limit of 2 seconds" in client.get(idle).text
        assert client.get("/health").json() == {"status": "ok", "sessions": 1}


def test_schemathesis_finds_no_server_error_and_no_undocumented_answer(client, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", str(client.base_url.join("/openapi.json"))]
    options = ["--checks", checks, "--max-examples", "20", "--seed", "0"]
    done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.fixture
def page(client):
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, requested, errors = browser.new_page(viewport={"width": 360, "height": 700}), [], []
        page.on("request", lambda request: requested.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(str(client.base_url))
        yield page
        assert not errors and all(url.startswith(str(client.base_url)) for url in requested)


def test_the_inspector_shows_pools_by_keyboard_on_a_narrow_screen(page):
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#turns > li")).to_have_count(3)
    inherited = page.locator("#turns > li > .row", has_text="restaurant book day")
    expect(inherited.locator(".gate")).to_have_text("inherit")
    expect(inherited.locator(".chosen")).to_contain_text("hotel book day: saturday")
    expect(page.locator("mark", has_text="7:30 pm")).to_be_visible()
    expect(page.locator("#state")).to_contain_text("19:30")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_markup_stays_text_in_the_inspector_and_a_refused_turn_comes_back(page):
    typed = "😊 <img src=x onerror=alert()> I need a train to Ely"
    page.fill("#user", typed)
    page.keyboard.press("Enter")
    expect(page.locator(".said.user")).to_contain_text(typed)
    expect(page.locator("mark")).to_have_text("Ely")
    assert page.locator("img").count() == 0
    page.fill("#user", "a" * 10_001)
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("limit of 10000")
    assert len(page.input_value("#user")) == 10_001
