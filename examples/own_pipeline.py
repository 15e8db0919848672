"""MSP in a ConvLab agent that is put together by hand."""

from convlab_msp.simulation import prepare

prepare()


def main() -> None:
    from convlab.dialog_agent import PipelineAgent
    from convlab.nlg.template.multiwoz import TemplateNLG

    from convlab_msp.dst import MSPTracker
    from convlab_msp.simulation.policy import BridgedRulePolicy

    agent = PipelineAgent(None, MSPTracker(), BridgedRulePolicy(), TemplateNLG(is_user=False), name="sys")
    for said in ("I'm looking for a cheap Italian restaurant in the centre.", "What is their phone number?"):
        print("User:  ", said)
        print("System:", agent.response(said))
    print(agent.dst.state["belief_state"]["restaurant"])


if __name__ == "__main__":
    main()
