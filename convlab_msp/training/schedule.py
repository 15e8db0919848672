"""A learning rate that rises over a share of training and then falls to zero."""

import torch
from allennlp.training.learning_rate_schedulers import LearningRateScheduler, LinearWithWarmup


@LearningRateScheduler.register("warm_up_share")
class WarmUpShare(LinearWithWarmup):
    """AllenNLP's own takes a number of steps, which a config cannot know."""

    def __init__(
        self, optimizer: torch.optim.Optimizer, num_epochs: int, num_steps_per_epoch: int, share: float
    ) -> None:
        warmup_steps = max(1, int(share * num_epochs * num_steps_per_epoch))
        super().__init__(optimizer, num_epochs, num_steps_per_epoch, warmup_steps=warmup_steps)
