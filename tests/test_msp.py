"""Pools, labels, decoding and the cache, on a small network with random weights."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from allennlp.data import Vocabulary
from hypothesis import given
from hypothesis import strategies as st

from convlab_msp import Tracker
from convlab_msp.corpora.reading import read_dialogues
from convlab_msp.dialogue import Dialogue, Turn, flatten
from convlab_msp.inventory import Inventory
from convlab_msp.msp.decoding import Decoder
from convlab_msp.msp.layout import Layout
from convlab_msp.msp.network.teacher import POOL_PADDING
from convlab_msp.msp.pool import SETTLED, Mention, Moment
from convlab_msp.msp.rows import rows_of, stacked
from convlab_msp.msp.settings import ANY, HIT, MENTIONED, NONE
from convlab_msp.msp.targets import Labeller
from convlab_msp.msp.tensors import Logits
from convlab_msp.schema import Schema, Slot
from convlab_msp.training.msp_model import MSPModel, SettingsParams
from convlab_msp.values.alignment import Aligner
from convlab_msp.values.spelling import Speller
from tests.conftest import PIZZA

SHOPS = [(f"shop{n}", "name") for n in range(4)]
TO, SIZE, OLIVE = ("taxi", "to"), ("pizza", "size"), ("pizza", "olive")
FROM = ("taxi", "from")
SCHEMA = Schema(
    (
        Slot(*TO, inherits_from=tuple(SHOPS), differs_from=("from",)),
        Slot(*FROM, inherits_from=tuple(SHOPS), differs_from=("to",)),
        Slot(*SIZE, "categorical", ("small", "large")),
        Slot(*OLIVE, "categorical", ("yes", "no")),
        *(Slot(*key) for key in SHOPS),
    )
)
ORDERS = list(read_dialogues(PIZZA / "dev.jsonl"))[:8]
LONG = Dialogue("long", tuple(turn for dialogue in ORDERS for turn in dialogue.turns))


@pytest.fixture(scope="module")
def build(tiny_encoder):
    inventory = Inventory(SCHEMA, Speller.learn(SCHEMA, []))
    vocabulary = Vocabulary(tokens_to_add={"inventory_labels": [json.dumps(inventory.to_json())]})

    def model(heads="attentive", encoding="turn_causal", **settings):
        torch.manual_seed(1)
        made = MSPModel(vocabulary, str(tiny_encoder), heads, 1, settings=SettingsParams(encoding, **settings))
        # Gates that lean to reading, and larger weights, make the states depend on the text.
        for name, weight in made.named_parameters():
            if name.endswith(("gate.weight", "summary.weight", "heard.weight")):
                weight.data *= 5
            elif name.endswith(("gate.bias", "type_of_hit.bias")):
                weight.data[..., HIT] += 4
        return made.eval()

    return model


@pytest.fixture(scope="module")
def msp(build):
    return build(window=64).msp


def test_a_pool_holds_the_slots_own_value_and_its_three_latest_relevant_ones(msp):
    memory = {TO: Mention("home", 0)} | {key: Mention("x", when) for key, when in zip(SHOPS, (3, 2, 5, 4), strict=True)}
    pools = msp.pools.build([Moment(memory, 6, 1)])
    assert pools.sources[0, 0, 0].tolist() == [0, 6, 7, 4]
    assert pools.sources[0, 0, 2].tolist() == [-1] * 4
    assert pools.ages[0, 0].tolist() == [SETTLED, 0, 0, 0, 3, 4, 1, 2]


@pytest.mark.parametrize("window", [512, 32])
def test_a_history_is_read_from_the_latest_utterance_back_and_loses_its_oldest_words(build, window):
    msp = build("paper", "history", window=window).msp
    *_, row = rows_of(ORDERS[0], msp)
    said = [text for turn in ORDERS[0].turns for text in (turn.system, turn.user)]
    tokenizer = msp.segmenter.tokenizer
    whole, sep = [tokenizer.token_to_id("[CLS]")], tokenizer.token_to_id("[SEP]")
    for text in reversed(said):
        whole += [*tokenizer.encode(text, add_special_tokens=False).ids, sep]
    assert len(whole) > 32 and row.text.ids[0].tolist() == whole[:window]


def gates(msp, turns, slot, all_answers=False):
    dialogue = Dialogue("1", tuple(Turn("", text, state) for text, state in turns))
    [row] = rows_of(dialogue, msp)
    moments = [asked.moment for asked in row.asked]
    sources, mentions = msp.pools.build(moments).sources[0], Aligner(SCHEMA).mentions(dialogue)
    targets = Labeller(msp, all_answers).targets(row, mentions, moments, sources, random.Random(0))
    return [set(np.flatnonzero(gate)) for gate in targets.gate[0, :, SCHEMA.index[slot]]], targets, row


def test_gate_labels(build):
    shop = {SHOPS[0]: "rosa"}
    turns = [
        ("rosa", shop),
        ("to rosa", shop | {TO: "rosa"}),
        ("ok", shop | {TO: "rosa"}),
        ("no, ham", {TO: "ham"}),
        ("any", {TO: "dontcare"}),
        ("there", {TO: "never said"}),
    ]
    assert gates(build().msp, turns, TO)[0] == [{NONE}, {MENTIONED}, {MENTIONED}, {HIT}, {ANY}, set()]
    assert gates(build().msp, turns, TO, all_answers=True)[0][1:3] == [{MENTIONED, HIT}, {MENTIONED}]
    assert gates(build(pool_size=1).msp, turns, TO)[0][:3] == [{NONE}, {HIT}, {MENTIONED}]
    assert gates(build(strategy="pure_context").msp, turns, TO)[0][:3] == [{NONE}, {HIT}, {HIT}]
    assert gates(build(strategy="changed_state").msp, turns, TO)[0][:3] == [{MENTIONED}, {HIT}, {MENTIONED}]


def test_with_span_heads_only_yes_points_at_the_slots_own_word(build):
    msp = build(categorical_heads=False).msp
    _, targets, row = gates(msp, [("with olive please", {OLIVE: "yes"})], OLIVE)
    [token] = np.flatnonzero(targets.start[0, 0, SCHEMA.index[OLIVE]])
    assert msp.segmenter.tokenizer.id_to_token(row.layout.table[token, 0]) == "olive"
    assert gates(msp, [("no olive please", {OLIVE: "no"})], OLIVE)[0] == [set()]


def test_decoding_cuts_the_users_text_and_an_empty_pool_gives_none(msp):
    layout = Layout(tuple(msp.segmenter.split(0, "", "to Zoë's-Café, thanks")), msp.settings)
    slots, tokens = len(SCHEMA.slots), len(layout.table)
    logits = Logits(*(np.zeros((slots, size)) for size in (4, 4, 2, tokens, tokens)), np.zeros(1))
    logits.gate[0, HIT] = logits.gate[1, MENTIONED] = 9
    logits.start[0, 3] = logits.end[0, np.flatnonzero(layout.table[:, 3] == 13)] = 9
    decisions = msp.decoder.decide(logits, np.full((slots, 4), -1), {}, layout, 0)
    assert {key: (made.value, made.text) for key, made in decisions.items()} == {TO: ("zoë's-café", "Zoë's-Café")}


def test_slots_that_must_differ_do_not_inherit_the_same_value(msp):
    memory = {SHOPS[0]: Mention("first", 0), SHOPS[1]: Mention("second", 1)}
    logits = Logits(*(np.zeros((len(SCHEMA.slots), 4)) for _ in Logits._fields))
    logits.gate[:, MENTIONED], logits.pointer[:, 0] = 9, 9
    logits.pointer[0], logits.pointer[1] = [-99, 1, 0, -99], [-99, 5, 0, -99]
    decisions = msp.decoder.decide(
        logits,
        msp.pools.build([Moment(memory, 2, 0)]).sources[0, 0],
        memory,
        Layout(tuple(msp.segmenter.split(0, "", "a")), msp.settings),
        0,
    )
    assert {key: made.value for key, made in decisions.items()} == {FROM: "second", TO: "first"}


@pytest.mark.parametrize(
    ("settings", "filled"),
    [({}, {FROM, TO}), ({"weigh_values": True}, {FROM}), ({"dontcare_penalty": 1.0}, {TO})],
    ids=str,
)
def test_careful_decoding_leaves_doubtful_slots_empty(msp, settings, filled):
    layout = Layout(tuple(msp.segmenter.split(0, "", "ham or olives or onion")), msp.settings)
    slots, index = len(SCHEMA.slots), SCHEMA.index
    logits = Logits(*(np.zeros((slots, size)) for size in (4, 4, 1, len(layout.table), len(layout.table), 1)))
    logits.gate[:, NONE] = 5
    logits.gate[index[FROM], ANY] = logits.gate[index[TO], HIT] = 5.5
    decoder = Decoder(msp.inventory, replace(msp.settings, **settings))
    assert set(decoder.decide(logits, np.full((slots, 4), -1), {}, layout, 0)) == filled


@pytest.mark.parametrize(("bonus", "changed"), [(0, set()), (4, {FROM})])
def test_the_reread_bonus_reads_only_filled_slots_again(msp, bonus, changed):
    layout = Layout(tuple(msp.segmenter.split(0, "", "ham")), msp.settings)
    slots, index = len(SCHEMA.slots), SCHEMA.index
    logits = Logits(*(np.zeros((slots, size)) for size in (4, 4, 1, len(layout.table), len(layout.table), 1)))
    logits.gate[:, NONE] = 2
    logits.gate[index[FROM], MENTIONED] = 3
    sources = np.full((slots, 4), -1)
    sources[index[FROM], 0] = index[FROM]
    decoder = Decoder(msp.inventory, replace(msp.settings, reread_bonus=bonus))
    decisions = decoder.decide(logits, sources, {FROM: Mention("olives", 0)}, layout, 0)
    assert {key: decision.value for key, decision in decisions.items()} == dict.fromkeys(changed, "ham")


@given(st.text(max_size=300), st.lists(st.sampled_from(["ham", "zq" * 20, ".", "é", " ", "\n", "字"]), max_size=200))
def test_segments_are_bounded_and_leave_no_word_out(msp, system, words):
    user = " ".join(words)
    segments = msp.segmenter.split(0, system, user)
    assert all(len(segment) <= msp.settings.window for segment in segments)
    assert "".join("".join(segment.passage.user.split()) for segment in segments) == "".join(user.split())
    assert all(user.startswith(segment.passage.user, segment.passage.user_offset) for segment in segments)


@pytest.mark.parametrize(
    "options",
    [{}, {"window": 96}, {"heads": "paper"}, {"heads": "paper", "encoding": "history", "window": 64}],
    ids=str,
)
def test_turn_by_turn_from_the_cache_equals_the_training_pass_over_whole_dialogues(build, options):
    model = build(**options)
    seen = set()
    for dialogue in (*ORDERS[:3], LONG):
        live = [flatten(turn.state) for turn in model.tracker.track(dialogue)]
        # With the tracker's own states as labels, each row starts from the memory that the session had.
        labelled = Dialogue("", tuple(Turn(t.system, t.user, s) for t, s in zip(dialogue.turns, live, strict=True)))
        rows = list(rows_of(labelled, model.msp))
        moments = model.teacher.track(rows, model.teacher.read(rows))
        whole = [{key: kept.value for key, kept in moment.memory.items()} for row in moments for moment in row[1:]]
        assert whole == live
        seen |= {str(state) for state in live}
    assert len(seen) > 3


def test_deciding_all_turns_at_once_gives_the_logits_of_deciding_each(build):
    model = build()
    rows = [row for dialogue in ORDERS[:3] for row in rows_of(Dialogue("", dialogue.turns), model.msp)]
    pools = [model.msp.pools.build([asked.moment for asked in row.asked]) for row in rows]
    pools, reading = model.network.on_device(stacked(pools, POOL_PADDING)), model.teacher.read(rows)
    together = model.network.decide(reading, pools)
    alone = model.network.decide(reading.turn(1), type(pools)(*(part[:, 1:2] for part in pools)))
    for first, second in zip(together, alone, strict=True):
        torch.testing.assert_close(first[:, 1:2], second, atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize(
    "options",
    [{"window": 96}, {"strategy": "full_state"}, {"heads": "paper"}, {"heads": "paper", "encoding": "history"}],
    ids=str,
)
def test_onnx_runtime_agrees_with_torch(build, options):
    model = build(**options)
    ours, saved = model.tracker.track(LONG), Tracker.from_saved(model.saved()).track(LONG)
    assert [turn.state for turn in saved] == [turn.state for turn in ours]
    confidences = [[change.confidence for turn in turns for change in turn.changes] for turns in (ours, saved)]
    assert confidences[0] and confidences[1] == pytest.approx(confidences[0], abs=1e-3)


def test_training_runs_in_bfloat16(build):
    model = build().train()
    dialogue = Dialogue("1", (Turn("", "a large one", {SIZE: "large"}), Turn("", "rosa", {TO: "rosa"})))
    model._bfloat16 = False
    exact = model([dialogue], seed=0)["loss"].item()
    model._bfloat16 = True
    loss = model([dialogue], seed=0)["loss"]
    loss.backward()
    assert loss.item() != exact
    assert loss.item() == pytest.approx(exact, rel=0.05)
