"""ConvLab's own sampling and PPO update, with MSP tracking the simulated user's words."""

from argparse import ArgumentParser

from convlab_msp.simulation import prepare
from convlab_msp.simulation.pipeline import load_pipeline

# At the top level, because each of ConvLab's sampling processes imports this file before it gets the environment.
prepare()


def main() -> None:
    from convlab.policy.ppo.train import update

    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--pipeline", default="msp_ppo")
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--dialogues", type=int, default=100, help="sampled for each update")
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--out", default="runs/ppo")
    arguments = parser.parse_args()

    pipeline = load_pipeline(arguments.pipeline)
    policy = pipeline.session.sys_agent.policy
    for epoch in range(arguments.epochs):
        update(pipeline.environment, policy, arguments.dialogues, epoch, arguments.processes)
    policy.save(arguments.out, "last")
    print(f'To use it, give the policy "load_path": "{arguments.out}/last" in the pipeline file.')


if __name__ == "__main__":
    main()
