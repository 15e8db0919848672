"""`MSPTracker` and `MSPNLU`, alone and inside ConvLab's own agent and environment."""

import copy
import json
import pickle

import pytest
from convlab.dialog_agent import PipelineAgent
from convlab.util.multiwoz.state import default_state

from convlab_msp.dialogue import Dialogue, Turn, flatten
from convlab_msp.dst import MSPNLU, MSPTracker
from convlab_msp.simulation.pipeline import load_pipeline
from convlab_msp.simulation.policy import BridgedRulePolicy

FOOD, PHONE = "I want an expensive Chinese restaurant.", "What is their phone number?"
WISHED = {("restaurant", "food"): "chinese", ("restaurant", "price range"): "expensive"}


def filled(dst):
    return flatten(dst.state["belief_state"])


def heard(dst):
    """Each (system, user) that the tracker has read."""
    return [tuple(passage[1:3]) for passage in json.loads(dst.state["msp"]["session"])["window"]]


def agent(nlu=None):
    policy = BridgedRulePolicy()
    from convlab.nlg.template.multiwoz import TemplateNLG

    return PipelineAgent(nlu, MSPTracker(), policy, TemplateNLG(is_user=False), "sys")


def test_the_state_has_every_slot_and_none_preset():
    dst, usual = MSPTracker(), default_state()
    assert dst.state.keys() == usual.keys()
    assert {d: list(s) for d, s in dst.state["belief_state"].items()} == {
        d: list(s) for d, s in usual["belief_state"].items()
    }
    assert filled(dst) == {}
    dst.state = usual
    dst.update(FOOD)
    assert filled(dst) == WISHED


def test_alone_with_no_history_and_two_user_turns_in_a_row():
    dst = MSPTracker()
    assert dst.update(FOOD) is dst.state
    dst.update(FOOD)
    dst.update_turn("Which area?", "The south.")
    assert filled(dst) == WISHED | {("restaurant", "area"): "south"}
    assert heard(dst) == [("", FOOD), ("", FOOD), ("Which area?", "The south.")]
    dst.init_session()
    dst.update_turn(None, "Hello")
    assert (filled(dst), heard(dst)) == ({}, [("", "Hello")])


def test_a_history_that_is_given_whole_written_afterwards_or_trimmed_is_read_once():
    expected = [("", FOOD), ("Which area?", "The south."), ("Ok.", PHONE)]
    whole, late, trimmed = MSPTracker(), MSPTracker(), MSPTracker()
    for system, user in expected:
        late.state["history"].append(["sys", system])
        late.update(user)
        late.state["history"].append(["user", user])
        whole.state["history"] += [["sys", system], ["user", user]]
        trimmed.state["history"] = whole.state["history"][-3:]
        trimmed.update(user)
    whole.update(PHONE)
    assert heard(whole) == heard(late) == heard(trimmed) == expected


def test_acts_with_no_words_are_taken_as_they_are():
    dst = MSPTracker()
    dst.update([["inform", "hotel", "area", "east"], ["request", "hotel", "phone", ""]])
    assert (filled(dst), dst.state["request_state"]) == ({("hotel", "area"): "east"}, {"hotel": {"phone": 0}})


@pytest.mark.parametrize("nlu", [None, MSPNLU])
def test_in_a_pipeline_agent(nlu):
    system = agent(nlu and nlu())
    offer = system.response(FOOD)
    assert ["inform", "restaurant", "food", "chinese"] in system.dst.state["user_action"]
    answer = system.response(PHONE)
    assert system.dst.state["user_action"] == [["request", "restaurant", "phone", ""]]
    assert system.dst.state["request_state"] == {"restaurant": {"phone": 0}}
    assert heard(system.dst) == [("", FOOD), (offer, PHONE)]
    assert "01223" in answer


def test_the_state_alone_restores_a_conversation():
    first, second = agent(), agent()
    first.response(FOOD)
    second.response("I need a train to Ely")
    cached, whole = first.dst.to_cache(), first.state_return()
    clones = [copy.deepcopy(first.dst), pickle.loads(pickle.dumps(first.dst))]
    expected = copy.deepcopy(first.dst.update("In the south, please."))
    first.dst.from_cache(cached)
    second.state_replace(json.loads(json.dumps(whole)))
    for dst in (first.dst, second.dst, *clones):
        assert dst.update("In the south, please.") == expected


@pytest.mark.parametrize("name", ["msp_rule", "nlu_msp_rule"])
@pytest.mark.parametrize("semantic", [True, False])
def test_in_the_environment_each_exchange_is_read_once(name, semantic):
    pipeline = load_pipeline(name)
    environment, policy = pipeline.environment, pipeline.session.sys_agent.policy
    if not semantic:
        # The simulated user needs acts, so here it takes the system's words for a request to go on.
        environment.use_semantic_acts = False
        environment.usr.nlu = type("Deaf", (MSPNLU,), {"predict": lambda *_, **__: []})()
    state = environment.reset()
    for _ in range(3):
        state, _, _ = environment.step(policy.predict(state))
    said = [text for speaker, text in environment.sys_dst.state["history"] if speaker == "user"]
    assert [user for _, user in heard(environment.sys_dst)] == said
    assert len(said) == 4 and flatten(state["belief_state"])
    assert all(len(act) == 4 for act in state["user_action"])


def test_the_nlu_reads_its_context_whether_or_not_it_has_seen_it(tracker):
    context = ["I need a train.", "Where are you leaving from?"]
    expected = tracker.track(Dialogue("", (Turn("", context[0]), Turn(context[1], "Ely."))))[-1].acts
    warm = MSPNLU()
    warm.predict(context[0])
    assert warm.predict("Ely.", context) == MSPNLU().predict("Ely.", context) == [list(act) for act in expected]
    assert ("inform", "train", "departure", "ely") in expected
