"""The hierarchical generator."""

import json
import random
import subprocess
import sys
from itertools import islice

import pytest
import torch
from allennlp.models import load_archive
from hypothesis import given
from hypothesis import strategies as st

from convlab_msp import InputError, Tracker
from convlab_msp.comer.batching import by_length, joined
from convlab_msp.comer.foresight import Foresight
from convlab_msp.comer.symbols import END, LONGEST_VALUE
from convlab_msp.corpora.reading import read_dialogues
from convlab_msp.dialogue import flatten
from convlab_msp.dst import MSPTracker
from convlab_msp.storage import write_saved
from tests.conftest import PIZZA

FEW = list(islice(read_dialogues(PIZZA / "train.jsonl"), 4))


@pytest.fixture(scope="module", params=["comer_woz.jsonnet", "comer.jsonnet"])
def overfitted(request, train, tiny_generator):
    overrides = {
        "dataset_reader.max_instances": len(FEW),
        "validation_data_path": str(PIZZA / "train.jsonl"),
        "model.settings.dropout": 0,
    }
    model, folder = train(request.param, tiny_generator | overrides)
    optimizer = torch.optim.Adam([weight for weight in model.parameters() if weight.requires_grad], 3e-3)
    for _ in range(150):
        optimizer.zero_grad()
        model.train().loss(FEW, random.Random(0)).backward()
        optimizer.step()
    write_saved(model.eval().saved(), folder / "overfitted")
    return model, folder


@pytest.fixture(scope="module")
def generator(overfitted):
    return Tracker.load(overfitted[1] / "overfitted")


def test_it_overfits_a_few_dialogues_and_decodes_them_exactly_after_reloading(generator):
    for dialogue in FEW:
        assert [flatten(turn.state) for turn in generator.track(dialogue)] == [turn.state for turn in dialogue.turns]


def test_a_turns_loss_is_the_same_alone_and_in_a_batch(overfitted):
    model = load_archive(overfitted[1] / "model.tar.gz").model.eval()
    together = model.loss(FEW, None) * sum(len(dialogue.turns) for dialogue in FEW)
    alone = sum(model.loss([dialogue], None) * len(dialogue.turns) for dialogue in FEW)
    torch.testing.assert_close(together, alone, rtol=1e-3, atol=0)


def test_each_utterance_is_encoded_once_in_training(overfitted):
    model, calls = overfitted[0], []
    with model.network.frozen.bert.register_forward_hook(lambda *_: calls.append(1)):
        model.loss(FEW, None)
    assert not calls


@given(st.randoms(use_true_random=False))
def test_whatever_is_chosen_the_state_is_well_formed(generator, rng):
    symbols = generator.model.network.symbols

    def children(parent):
        written = []
        while (symbol := rng.choice(symbols.allowed(parent, written))) != END:
            written.append(symbol)
        return written

    slots = [slot for domain in children(END) for slot in children(domain)]
    assert len(slots) == len(set(slots))
    for slot in slots:
        written = children(slot)
        key, value = symbols.value(slot, written)
        assert 0 < len(written) <= LONGEST_VALUE and "##" not in (value or "")
        assert not generator.schema[key].categorical or value in (*generator.schema[key].values, "dontcare")


@given(st.randoms(use_true_random=False))
def test_foresight_gives_a_sequence_the_odds_of_its_members_belonging(generator, rng):
    symbols = generator.model.network.symbols
    foresight = Foresight(symbols, 4)
    belongs = torch.tensor([rng.uniform(-5, 5) for _ in range(foresight.size)])
    parent = rng.choice(sorted(set(symbols.parents.values())))
    children = [child for child, above in symbols.parents.items() if above == parent]
    written = [child for child in children if rng.random() < 0.5]
    last = torch.tensor([parent, *written])
    odds = foresight.prior(belongs.expand(len(last), -1), torch.full_like(last, parent), last).exp()
    expected = torch.stack([(belongs[child] if child in written else -belongs[child]).sigmoid() for child in children])
    torch.testing.assert_close(odds.sum(1), torch.ones(len(last)))
    torch.testing.assert_close(odds[range(len(last)), [*written, END]].prod(), expected.prod())


@given(st.lists(st.lists(st.integers(0, 9), min_size=1), min_size=1), st.integers(1, 4))
def test_grouping_by_length_keeps_each_sequence_in_its_place(sequences, rows):
    sums = by_length(lambda padded, _: padded.cumsum(1), *joined(sequences, "cpu"), rows)
    assert sums.tolist() == [sum(each[: n + 1]) for each in sequences for n in range(len(each))]


def test_a_session_resumes_and_survives_odd_turns(generator):
    first, second, *_ = FEW[0].turns
    session = generator.session()
    state = session.update(system=first.system, user=first.user).state
    assert all(session.update(user=odd).state == state for odd in ("", "🙂", "\ud83d"))
    resumed = generator.session(json.loads(json.dumps(session.save())))
    assert flatten(resumed.update(system=second.system, user=second.user).state) == second.state
    assert set(flatten(session.update(user="a pizza " * 900).state)) <= set(generator.schema.index)
    with pytest.raises(InputError, match="no slot a/b"):
        generator.session(session.save() | {"state": [["a", "b", "c"]]})


def test_it_serves_the_commands_and_convlab(overfitted, cli, tmp_path):
    saved, first = overfitted[1] / "overfitted", FEW[0].turns[0]
    assert cli("export", saved, tmp_path / "copy").status == 0
    assert cli("export", saved, tmp_path / "small", "--int8").refused("leave out --int8")
    assert cli("track", "--model", tmp_path / "copy", stdin=first.user).status == 0
    assert flatten(MSPTracker(saved).update_turn(first.system, first.user)["belief_state"]) == first.state


def test_it_says_when_torch_is_missing(overfitted):
    code = "import sys; sys.modules['torch'] = None; from convlab_msp.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "track", "--model", overfitted[1]]
    done = subprocess.run(command, capture_output=True, text=True, input="hello")
    assert done.returncode == 2 and "needs torch" in done.stderr
