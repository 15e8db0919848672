"""Each of the paper's equations, against loops over plain arrays written from the paper."""

import math

import numpy as np
import pytest
import torch
from transformers import BertModel

from convlab_msp.msp.network.encoder import Encoder
from convlab_msp.msp.network.heads import Question
from convlab_msp.msp.network.loss import LossWeights, total_loss
from convlab_msp.msp.network.paper_heads import PaperHeads
from convlab_msp.msp.settings import Settings
from convlab_msp.msp.targets import Targets
from convlab_msp.msp.tensors import PADDING_SEGMENT, Logits, Text
from convlab_msp.schema import Schema, Slot

WIDTH, TOKENS = 3, 5
SCHEMA = Schema((Slot("a", "x", "categorical", ("p", "q", "r")), Slot("a", "y"), Slot("a", "z")))
POOLS = [[0, 1], [0], []]


def softmax(scores):
    weights = [math.exp(score) for score in scores]
    return [weight / sum(weights) for weight in weights]


class Case:
    def __init__(self):
        torch.manual_seed(0)
        heads = PaperHeads(SCHEMA, Settings(), WIDTH)
        for parameter in heads.parameters():
            torch.nn.init.normal_(parameter)
        tokens, slots, values = torch.randn(1, TOKENS, WIDTH), torch.randn(3, WIDTH), torch.randn(1, 1, 3, WIDTH)
        values = torch.nn.functional.layer_norm(values, (WIDTH,), eps=0)
        sources = torch.tensor([[[[0, 1, -1, -1], [-1, 0, -1, -1], [-1, -1, -1, -1]]]])
        question = Question(tokens[:, :1], torch.zeros(1, 1, TOKENS), slots, values, None, sources)
        outputs = heads(question, heads.read(tokens))
        self.gate, self.pointer, self.choice, self.start, self.end = (o[0, 0].softmax(-1).tolist() for o in outputs)
        self.w = {name: weight.detach().numpy() for name, weight in heads.named_parameters()}
        self.tokens, self.slots, self.values = tokens[0].numpy(), slots.numpy(), values[0, 0].numpy()
        self.cls = self.tokens[0]

    def fused(self, s):
        pool = [self.values[source] for source in POOLS[s]]
        weights = softmax([(self.slots[s] + self.cls) @ self.w["fused.weight"][s] @ entry for entry in pool])
        return sum((weight * entry for weight, entry in zip(weights, pool, strict=True)), np.zeros(WIDTH))


@pytest.fixture(scope="module")
def case():
    return Case()


@pytest.mark.parametrize("s", range(3))
def test_equations_1_and_2_the_fused_pool_and_the_gate(case, s):
    scores = (case.fused(s) + case.cls) @ case.w["type_of_hit.weight"][s] + case.w["type_of_hit.bias"][s]
    assert case.gate[s] == pytest.approx(softmax(scores), abs=1e-5)


@pytest.mark.parametrize(("training", "swayed"), [(True, True), (False, False)])
def test_rereading_departs_from_equation_4_only_when_tracking(training, swayed):
    torch.manual_seed(0)
    heads = PaperHeads(SCHEMA, Settings(reread_bonus=4), WIDTH).train(training)
    tokens, slots = torch.randn(1, TOKENS, WIDTH), torch.randn(3, WIDTH)
    question = Question(tokens[:, :1], torch.zeros(1, 1, TOKENS), slots, None, None, torch.arange(3).view(1, 1, 3, 1))
    one, other = (
        heads(question._replace(values=pool), heads.read(tokens))[2] for pool in torch.randn(2, 1, 1, 3, WIDTH)
    )
    assert torch.equal(one, other) != swayed


def test_equation_3_the_pointer_ignores_empty_entries(case):
    scores = [case.cls @ case.w["mention.weight"][0] @ case.values[source] for source in POOLS[0]]
    assert case.pointer[0] == pytest.approx([*softmax(scores), 0, 0], abs=1e-5)
    assert case.pointer[1] == [0, 1, 0, 0]


def test_equation_4_the_categorical_head(case):
    scores = (case.fused(0) + case.cls) @ case.w["category.weight"][0] + case.w["category.bias"][0]
    assert case.choice[0] == pytest.approx(softmax(scores), abs=1e-5)


def test_equations_5_to_7_the_span_head(case):
    for edge, row in ((case.start[1], 1), (case.end[1], 1 + len(SCHEMA.slots))):
        scores = [case.w["edges.weight"][row] @ token + case.w["edges.bias"][row] for token in case.tokens]
        assert edge == pytest.approx(softmax(scores), abs=1e-5)


def test_equations_8_to_11_the_loss():
    # Three slots: one inherits, one takes a category, one takes a span.
    def head(*rows):
        return torch.tensor([[rows]]).log()

    def right(size, *answers):
        return torch.tensor([[[[n == answer for n in range(size)] for answer in answers]]])

    even, gate = [0.5, 0.5], [0.1, 0.2, 0.3, 0.4]
    logits = Logits(
        head(gate, gate, gate),
        head([0.8, 0.2], even, even),
        head(even, [0.3, 0.7], even),
        head(even, even, [0.6, 0.4]),
        head(even, even, [0.1, 0.9]),
        torch.zeros(1, 1, 1),
    )
    answers = right(4, 2, 3, 3), right(2, 0, None, None), right(2, None, 1, None)
    edges = right(2, None, None, 0), right(2, None, None, 1)
    targets = Targets(*answers, *edges, torch.zeros(1, 1, 1, dtype=bool), torch.zeros(1, 1, dtype=bool))
    log = math.log
    expected = -0.6 * log(0.3 * 0.4 * 0.4) - 0.2 * log(0.8) - 0.2 * (log(0.7) + (log(0.6) + log(0.9)) / 2)
    assert total_loss(logits, targets, LossWeights()).item() == pytest.approx(expected)


def test_the_history_encoder_is_bert_and_a_value_is_the_mean_of_its_frozen_embeddings(tiny_encoder):
    bert = BertModel.from_pretrained(tiny_encoder).eval()
    encoder = Encoder(bert.config, turn_causal=False).eval()
    encoder.copy_weights(bert)
    ids, speakers = torch.tensor([[2, 50, 60, 3, 70, 3, 0]]), torch.tensor([[0, 0, 0, 0, 1, 1, 0]])
    segments = torch.tensor([[0] * 6 + [PADDING_SEGMENT]])
    ours, _ = encoder(Text(ids, speakers, torch.arange(7)[None], segments, None, None))
    theirs = bert(ids, attention_mask=ids > 0, token_type_ids=speakers).last_hidden_state
    torch.testing.assert_close(ours[:, :6], theirs[:, :6], atol=1e-5, rtol=0)
    table = bert.embeddings.word_embeddings.weight
    torch.testing.assert_close(encoder.embed_values(torch.tensor([50, 60, -1])), (table[50] + table[60]) / 2)
    assert not encoder.words.weight.requires_grad
