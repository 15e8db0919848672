"""AdamW with torch's fused kernel, which AllenNLP's own wrapper cannot ask for."""

from typing import Any

import torch
from allennlp.training.optimizers import Optimizer, make_parameter_groups


@Optimizer.register("fused_adamw")
class FusedAdamW(Optimizer, torch.optim.AdamW):
    def __init__(
        self,
        model_parameters: list[tuple[str, torch.nn.Parameter]],
        lr: float,
        parameter_groups: list[tuple[list[str], dict[str, Any]]] | None = None,
        betas: tuple[float, float] = (0.9, 0.999),
        weight_decay: float = 0.0,
    ) -> None:
        groups = make_parameter_groups(model_parameters, parameter_groups)
        torch.optim.AdamW.__init__(self, groups, lr=lr, betas=betas, weight_decay=weight_decay, fused=True)
