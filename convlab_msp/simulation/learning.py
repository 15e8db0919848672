"""ConvLab's PPO policy, first taught to imitate the rule policy."""

from typing import Any

import numpy as np
import torch

from convlab_msp.simulation import prepare
from convlab_msp.simulation.demonstrations import decisions, demonstrations

prepare()

from convlab.policy.ppo import PPO  # noqa: E402  Importing it reads ConvLab's data.

_BATCH = 32


class ImitatingPPO(PPO):
    """Ready for ConvLab's own sampling and PPO update. `load_path` takes weights that `save` wrote, in place of
    imitation."""

    def __init__(
        self, vectorizer: Any, dialogues: int = 1000, epochs: int = 30, seed: int = 0, load_path: str = ""
    ) -> None:
        super().__init__(is_train=True, seed=seed, vectorizer=vectorizer)
        if load_path:
            self.policy.load_state_dict(torch.load(f"{load_path}_ppo.pol.mdl", map_location="cpu", weights_only=True))
            self.load(load_path)
        else:
            self._imitate(dialogues, epochs, seed)

    def _imitate(self, dialogues: int, epochs: int, seed: int) -> None:
        pairs = [
            pair
            for conversation in demonstrations(dialogues)
            if conversation.success
            for pair in decisions(conversation)
        ]
        device = next(self.policy.parameters()).device
        states = (
            torch.tensor(np.array([self.vector.state_vectorize(state)[0] for state, _ in pairs])).float().to(device)
        )
        actions = torch.tensor(np.array([self.vector.action_vectorize(acts) for _, acts in pairs])).float().to(device)
        loss = torch.nn.BCEWithLogitsLoss(pos_weight=torch.tensor(float(self.cfg["pos_weight"]), device=device))
        optimizer = torch.optim.Adam(self.policy.parameters(), lr=self.cfg["lr_supervised"])
        order = torch.Generator().manual_seed(seed)
        for _ in range(epochs):
            for batch in torch.randperm(len(pairs), generator=order).split(_BATCH):
                optimizer.zero_grad()
                loss(self.policy(states[batch]), actions[batch]).backward()
                optimizer.step()
