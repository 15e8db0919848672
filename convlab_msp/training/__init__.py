"""The AllenNLP plugin. Importing it registers every part; `.allennlp_plugins` names it."""

from convlab_msp.training import (
    comer_model,
    export,
    loader,
    msp_model,
    optimizer,
    predictor,
    reader,
    schedule,
    vocabulary,
)

__all__ = ["comer_model", "export", "loader", "msp_model", "optimizer", "predictor", "reader", "schedule", "vocabulary"]
