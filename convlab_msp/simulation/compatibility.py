"""Everything that it takes to run ConvLab's simulator from its wheel, offline, on today's Python.

ConvLab expects a `data` folder beside its package, which the wheel lacks. We build that folder somewhere
temporary and point the modules that read it there. Their logic is untouched.
"""

import importlib
import importlib.util
import json
import os
import pickle
import random
import shutil
import sys
import tempfile
from functools import cache, partialmethod
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import IO, Any

import convlab
import convlab.util.unified_datasets_util as data_sets

from convlab_msp.corpora.known_schemas import multiwoz_schema
from convlab_msp.corpora.named import data_set_file
from convlab_msp.dialogue import nest
from convlab_msp.simulation import database, world

_AGENDA = "convlab.policy.rule.multiwoz.policy_agenda_multiwoz"
_STAND_INS = {"preprocess.py": "act_names.py", "database.py": "database.py"}


@cache
def prepare() -> None:
    """Makes ConvLab's simulator, evaluator, templates, RuleDST and vectorisers importable and usable.

    Call it before importing them. It downloads nothing and writes nothing into ConvLab's package.
    """
    if not world.has_own_data():
        _supply_data(Path(_scratch().name))
    # The agenda samples from dictionary keys, which Python refuses from 3.11 on.
    lenient = vars(random) | {"sample": lambda population, count: random.sample(list(population), count)}
    vars(importlib.import_module(_AGENDA))["random"] = SimpleNamespace(**lenient)


@cache
def _scratch() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="convlab-msp-")


def _supply_data(folder: Path) -> None:
    def redirected_open(path: str, mode: str = "r") -> IO[Any]:
        inside = os.path.relpath(path, convlab.DATA_ROOT)
        # The only other files that these modules open are logs, which RuleDST would leave in the working folder.
        return open(folder / (Path(path).name if inside.startswith(os.pardir) else inside), mode, encoding="utf-8")

    _write_databases(folder / "multiwoz")
    vars(data_sets)["download_unified_datasets"] = _data_set_file
    vars(importlib.import_module("convlab.util.multiwoz.dbquery"))["open"] = redirected_open
    generator = importlib.import_module("convlab.task.multiwoz.goal_generator").GoalGenerator
    generator.__init__ = partialmethod(
        generator.__init__, goal_model_path=str(_write_goal_model(folder)), sample_info_from_trainset=False
    )
    _import_with(_AGENDA, open=redirected_open)
    vars(importlib.import_module("convlab.dst.rule.multiwoz.dst")).update(open=redirected_open, load_ontology=_ontology)
    vars(importlib.import_module("convlab.dst.rule.multiwoz.dst_util"))["open"] = redirected_open
    _supply_vectorizers(folder)


def _supply_vectorizers(folder: Path) -> None:
    sys.modules["data.unified_datasets.multiwoz21.database"] = database
    module = importlib.import_module("convlab.policy.vector.vector_base")
    # A vectoriser writes its act dictionaries beside the file that it takes for its own.
    vars(module).update(__file__=str(folder / "vector_base.py"), load_ontology=_ontology, load_dataset=_acts_data_set)
    module.VectorBase.load_actions_from_data = partialmethod(
        module.VectorBase.load_actions_from_data, frequency_threshold=2
    )


def _acts_data_set(dataset_name: str) -> dict[str, Any]:
    if dataset_name != "multiwoz21":
        return data_sets.load_dataset(dataset_name)
    from convlab_msp.simulation.demonstrations import as_data_set

    return as_data_set()


def _import_with(name: str, **names: Any) -> ModuleType:
    """Imports one of ConvLab's modules with `names` already set, for one that reads data while it is imported."""
    spec = importlib.util.spec_from_file_location(
        name, Path(convlab.get_root_path(), *name.split(".")).with_suffix(".py")
    )
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    vars(module).update(names)
    spec.loader.exec_module(module)
    parent, _, child = name.rpartition(".")
    setattr(importlib.import_module(parent), child, module)
    return module


def _data_set_file(dataset_name: str, filename: str, data_dir: str) -> str:
    if dataset_name == "multiwoz21" and filename in _STAND_INS:
        return str(Path(__file__).with_name(_STAND_INS[filename]))
    return str(data_set_file(dataset_name, filename))


def _ontology(dataset_name: str) -> dict[str, Any]:
    if dataset_name != "multiwoz21":
        return data_sets.load_ontology(dataset_name)
    state = nest({slot.key: "" for slot in multiwoz_schema().slots})
    return {"state": state, "domains": {domain: {} for domain in (*state, "police", "general")}}


def _write_databases(folder: Path) -> None:
    (folder / "db").mkdir(parents=True)
    for domain in world.DOMAINS:
        shutil.copyfile(world.database_file(domain), folder / "db" / f"{domain}_db.json")
    values = {domain: world.field_values(domain) for domain in world.DOMAINS}
    lowered = {
        domain: {field.lower(): [value.lower() for value in known] for field, known in fields.items()}
        for domain, fields in values.items()
    }
    (folder / "value_set.json").write_text(json.dumps(values))
    (folder / "value_dict.json").write_text(json.dumps(lowered))


def _write_goal_model(folder: Path) -> Path:
    # This pickle is part of the installed ConvLab, so it is as trusted as ConvLab's code.
    slots, *rest = pickle.loads((world.WHEEL_DATA / "goal" / "goal_model.pkl").read_bytes())
    for domain in ("hospital", "police"):
        # A goal must not ask for what the wheel's database cannot answer.
        slots[domain]["reqt"] = {
            field: rate for field, rate in slots[domain]["reqt"].items() if field in world.records(domain)[0]
        }
    path = folder / "goal_model.pkl"
    path.write_bytes(pickle.dumps((slots, *rest, None, None)))
    return path
