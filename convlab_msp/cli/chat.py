"""`convlab-msp chat`."""

import sys
from argparse import Namespace

from convlab_msp.cli.terminal import printable, typed_lines
from convlab_msp.dialogue import flatten
from convlab_msp.errors import InputError
from convlab_msp.simulation.pipeline import load_pipeline, quietly

_HELP = "Ask about Cambridge's hotels, restaurants, attractions, trains or taxis. Commands: /state, /new, /quit."


def run(arguments: Namespace) -> None:
    session = load_pipeline(arguments.pipeline, arguments.model).session
    agent = session.sys_agent
    if session.user_agent.nlg is None or agent.nlg is None:
        raise InputError(f"{arguments.pipeline}: this pipeline talks in acts, not words; it needs usr_nlg and sys_nlg")
    agent.return_semantic_acts = False
    print(_HELP, file=sys.stderr)
    for line in typed_lines("You: "):
        if line == "/new":
            agent.init_session()
        elif line == "/state":
            print(
                printable(
                    "; ".join(
                        f"{'/'.join(key)} = {value}" for key, value in flatten(agent.dst.state["belief_state"]).items()
                    )
                )
            )
        else:
            with quietly():
                reply = agent.response(line)
            print(f"System: {printable(reply)}", flush=True)
