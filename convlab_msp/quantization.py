"""A saved tracker's graph with int8 weights: a quarter of the size, and faster."""

import logging
import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

_SMALLEST_TABLE = 1 << 20
_SMALLEST_SCALED = 1 << 19
_FEWEST_OUTPUTS = 128
"""Narrower products are the ones that give logits. They cost nothing, so they stay exact."""


def quantized(graph: bytes) -> bytes:
    model = onnx.load_from_string(graph)
    _quantize_tables(model.graph)
    _scale_rows(model.graph)
    narrow = {
        weights.name for weights in model.graph.initializer if weights.dims and weights.dims[-1] < _FEWEST_OUTPUTS
    }
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "int8.onnx")
            # Seven-bit weights, because products with eight saturate on processors without VNNI.
            quantize_dynamic(
                model,
                path,
                op_types_to_quantize=["MatMul"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
                nodes_to_exclude=[node.name for node in model.graph.node if narrow.intersection(node.input)],
            )
            return path.read_bytes()
    finally:
        logging.disable(before)


def _quantize_tables(graph: onnx.GraphProto) -> None:
    """Gives each row of a large embedding table its own scale; ONNX Runtime's quantiser gives all rows one."""
    tables = {}
    for weights in list(graph.initializer):
        readers = [node.op_type for node in graph.node if weights.name in node.input]
        if (
            weights.data_type == onnx.TensorProto.FLOAT
            and np.prod(weights.dims) >= _SMALLEST_TABLE
            and set(readers) == {"Gather"}
        ):
            table = numpy_helper.to_array(weights)
            scales = np.maximum(np.abs(table).max(-1, keepdims=True), 1e-12) / 127
            tables[weights.name] = f"{weights.name}_scales"
            graph.initializer.append(numpy_helper.from_array(scales.astype(np.float32), tables[weights.name]))
            weights.CopyFrom(numpy_helper.from_array(np.round(table / scales).astype(np.int8), weights.name))
    nodes = []
    for node in graph.node:
        if node.op_type != "Gather" or node.input[0] not in tables:
            nodes.append(node)
            continue
        (name, rows), [out] = node.input, node.output
        nodes += [
            helper.make_node("Gather", [name, rows], [f"{out}_int8"]),
            helper.make_node("Gather", [tables[name], rows], [f"{out}_scale"]),
            helper.make_node("Cast", [f"{out}_int8"], [f"{out}_float"], to=onnx.TensorProto.FLOAT),
            helper.make_node("Mul", [f"{out}_float", f"{out}_scale"], [out]),
        ]
    del graph.node[:]
    graph.node.extend(nodes)


def _scale_rows(graph: onnx.GraphProto) -> None:
    """Gives each token its own scale in the largest products. Dynamic quantisation gives a whole turn one, and a few
    tokens' large activations would then leave the others only a few levels."""
    large = {
        weights.name
        for weights in graph.initializer
        if weights.data_type == onnx.TensorProto.FLOAT and np.prod(weights.dims) >= _SMALLEST_SCALED
    }
    nodes = []
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in large:
            nodes.append(node)
            continue
        (rows, weights), [out] = node.input, node.output
        nodes += [
            helper.make_node("Abs", [rows], [f"{out}_size"]),
            helper.make_node("ReduceMax", [f"{out}_size"], [f"{out}_largest"], axes=[-1]),
            helper.make_node("Constant", [], [f"{out}_floor"], value_float=1e-6),
            helper.make_node("Add", [f"{out}_largest", f"{out}_floor"], [f"{out}_scale"]),
            helper.make_node("Div", [rows, f"{out}_scale"], [f"{out}_rows"]),
            helper.make_node("MatMul", [f"{out}_rows", weights], [f"{out}_scaled"], name=node.name),
            helper.make_node("Mul", [f"{out}_scaled", f"{out}_scale"], [out]),
        ]
    del graph.node[:]
    graph.node.extend(nodes)
