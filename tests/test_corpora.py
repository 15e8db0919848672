import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from convlab_msp import InputError
from convlab_msp.corpora.files import parse_json
from convlab_msp.corpora.formats import dialogue_from
from convlab_msp.corpora.known_schemas import multiwoz_schema
from convlab_msp.corpora.reading import ALL, read_dialogues, read_labelled
from convlab_msp.dialogue import Act, Dialogue, Turn
from convlab_msp.values.matching import tidy

SAID = [("", "Hello. A café please"), ("Where? We have many.", "The north")]
PLAIN = {"id": "1", "turns": [{"system": system, "user": user} for system, user in SAID]}
MESSAGES = [
    {"role": "system", "content": "You are a helpful guide."},
    {"role": "User", "content": "Hello."},
    {"role": "user", "content": [{"type": "text", "text": "A café please"}]},
    {"role": "assistant", "content": "Where?"},
    {"role": "assistant", "content": None, "tool_calls": []},
    {"role": "tool", "content": "{}"},
    {"role": "ASSISTANT", "content": "We have many."},
    {"role": "user", "content": "The north"},
    {"role": "assistant", "content": "Goodbye"},
]
FILES = {
    "plain.jsonl": json.dumps(PLAIN),
    "indented.json": json.dumps(PLAIN, indent=2),
    "array.JSON": json.dumps([PLAIN], indent=2),
    "chat.jsonl": json.dumps({"messages": MESSAGES}),
    "messages.json": json.dumps(MESSAGES, indent=1),
    "typed.TXT": "user: Hello.\nUSER : A café please\n\nSystem: Where?\nWe have many.\n\x1b[1mUser:\x1b[0mThe north",
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("saved", ["{}", "\ufeff{}\n", "\n\n{}\n \n"], ids=["bare", "bom", "blank lines"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["unix", "windows"])
def test_every_way_of_saving_a_conversation_reads_the_same(tmp_path, name, saved, ending):
    (tmp_path / name).write_bytes(saved.format(FILES[name]).replace("\n", ending).encode())
    [dialogue] = read_dialogues(tmp_path / name)
    assert [(turn.system, turn.user) for turn in dialogue.turns] == SAID


def test_a_number_as_a_label_is_its_text(tmp_path):
    (tmp_path / "a.jsonl").write_text(
        '{"id": 7, "turns": [{"user": "", "state": {"a": {"n": 4, "x": 1.50, "y": NaN}}}]}'
    )
    [dialogue] = read_dialogues(tmp_path / "a.jsonl")
    assert (dialogue.id, dialogue.turns[0].state) == ("7", {("a", "n"): "4", ("a", "x"): "1.50"})


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "it is empty"),
        (b"[]", "it holds no dialogues"),
        (b'{"turns": []}\n\n{"turns": [{"user": "a', r"line 3, column \d+: not valid JSON \(it is cut off\)"),
        (b'{"turns": [\n{"turns": []}\n', "line 1, column .*cut off"),
        (b'{\n\n"turns": [\n\noops', "line 5, column 1"),
        (b'{"turns": [{"user": 5}]}', "line 1: turn 1: 'user' must be text, not a number"),
        (b'{"turns": [{"usr": "hi"}]}', "line 1: turn 1: 'user' is missing"),
        (b'[{"turns": []}, 3]', "dialogue 2: a dialogue must be an object, not a number"),
        (b'{"turns": [{"user": "", "state": {"size": "large"}}]}', "'size' holds no slots"),
        (b'{"messages": [{"role": "narrator", "content": ""}]}', "message 1: the role 'narrator'"),
        (b"[" * 100_000, "nested too deeply"),
        ("User: café".encode("utf-16"), "not UTF-8"),
        (b"User: hi\nAlice: hello", "line 2: 'Alice' is not a speaker"),
        (b"just some\nwords", "neither JSON nor a transcript"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_named_with_the_place_and_the_cause(tmp_path, contents, message):
    (tmp_path / "bad").write_bytes(contents)
    with pytest.raises(InputError, match=f"bad: .*{message}"):
        list(read_dialogues(tmp_path / "bad"))


WORDS = st.text(min_size=1).map(tidy).filter(bool)
TURNS = st.builds(
    Turn,
    st.text(),
    st.text(),
    st.none() | st.dictionaries(st.tuples(WORDS, WORDS), WORDS, max_size=3),
    st.none() | st.lists(st.builds(Act, WORDS, WORDS, WORDS, WORDS), max_size=2).map(tuple),
)
KEYS = st.sampled_from(
    "turns user system state acts messages role content log text metadata semi dialog_act dialogue frames speaker "
    "utterance service slot_values actions belief_state slots act transcript dialogue_acts id split".split()
)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(st.lists(TURNS, max_size=3).map(tuple))
def test_the_plain_format_round_trips(turns):
    assert dialogue_from(json.loads(json.dumps(Dialogue("1", turns).to_json()))).turns == turns


@given(st.sampled_from(["turns", "messages", "log", "dialogue"]), st.lists(st.dictionaries(KEYS, ANY_JSON), max_size=3))
def test_any_json_is_read_or_refused_and_never_crashes(key, turns):
    try:
        dialogue = dialogue_from(parse_json(json.dumps({key: turns}), numbers_as_text=True))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert len(dialogue.turns) <= len(turns)


def test_splits_come_from_file_names_in_a_folder(tmp_path):
    for name in ("train", "dev"):
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(PLAIN | {"id": name}))
    assert {dialogue.id for split in ("dev", "val", "Validation") for dialogue in read_dialogues(tmp_path, split)} == {
        "dev"
    }
    assert len(list(read_dialogues(tmp_path, ALL))) == 2
    with pytest.raises(InputError, match="no split 'test'; it has train, validation"):
        list(read_dialogues(tmp_path))
    with pytest.raises(InputError, match="dialogue dev: turn 1: 'state' is missing"):
        list(read_labelled(tmp_path / "dev.jsonl"))


def test_multiwoz_split_lists_in_a_zip(tmp_path):
    answer = {"text": "ok", "metadata": {"hotel": {"semi": {"pricerange": "dont care", "name": "not mentioned"}}}}
    with zipfile.ZipFile(tmp_path / "corpus.ZIP", "w") as archive:
        archive.writestr("m/data.json", json.dumps({f"{n}.json": {"log": [{"text": "hi"}, answer]} for n in "ABC"}))
        archive.writestr("m/valListFile.json", "B.json\r\n")
        archive.writestr("m/testListFile.txt", "C.json\n")
        archive.writestr("m/hotel_db.json", "[]")
    found = list(read_dialogues(tmp_path / "corpus.ZIP", ALL))
    assert [(each.id, each.split) for each in found] == [("A", "train"), ("B", "validation"), ("C", "test")]
    assert found[0].turns == (Turn("", "hi", {("hotel", "price range"): "dontcare"}),)
    zipfile.ZipFile(tmp_path / "corpus.ZIP").extractall(tmp_path)
    assert [each.id for source in ("m", "m/data.json") for each in read_dialogues(tmp_path / source)] == ["C", "C"]


@pytest.mark.parametrize(
    ("source", "split", "dialogues", "turns"),
    [
        ("multiwoz21", None, 1000, 7372),
        ("multiwoz24", None, 999, 7368),
        ("woz", "dev", 200, 830),
        ("native/multiwoz21/test.json.zip", None, 1000, 7372),
        ("native/woz2", None, 400, 1646),
    ],
)
def test_benchmark_sizes(data, source, split, dialogues, turns):
    found = list(read_labelled(data / source if "/" in source else source, split))
    assert (len(found), sum(len(dialogue.turns) for dialogue in found)) == (dialogues, turns)


def test_woz_reads_the_same_from_its_own_files(data):
    native, unified = (
        [turn.state for d in read_dialogues(s) for turn in d.turns] for s in (data / "native/woz2", "woz")
    )
    assert native == unified


def test_multiwoz_22_gets_unified_names_and_keeps_every_spelling(data):
    found = list(read_labelled(data / "native/multiwoz22/partial.zip", "dev"))
    labels = {pair for dialogue in found for turn in dialogue.turns for pair in turn.state.items()}
    assert len(found) == 595
    assert all(key in multiwoz_schema() or key[0] == "bus" for key, _ in labels)
    assert any("|" in label for _, label in labels)
