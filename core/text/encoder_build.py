"""Turns the sentence-transformers encoder into a graph for ONNX Runtime, once per BALLOTCAST_HOME.

The graph opens in a tenth of the time and multiplies in 8 bits. Each token is rounded on a scale of its
own, so a text's vector does not depend on the texts that it is batched with.
"""

import io
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ..errors import UserError
from ..i18n import _

# Weights use seven bits, because processors without VNNI add pairs of products in sixteen and would saturate.
_LARGEST_WEIGHT = 63
_RUNTIME_OPS = "com.microsoft"


def build(folder: Path) -> dict[str, bytes]:
    """The files that `encoder` loads, by name, from the downloaded model."""
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:
        model = SentenceTransformer(str(folder), device="cpu", local_files_only=True)
    except Exception as error:  # Each of its readers has an exception of its own.
        message = _("The text encoder's download is damaged. Delete {folder} to get it again.")
        raise UserError(message.format(folder=folder.parents[1])) from error
    bert = model[0].auto_model
    weights = {name: tensor.numpy() for name, tensor in bert.state_dict().items()}
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.enable_truncation(model.max_seq_length)
    tokenizer.no_padding()
    # The vocabulary is four fifths of the model, and is looked up from disk a row at a time.
    vocabulary = io.BytesIO()
    np.save(vocabulary, weights["embeddings.word_embeddings.weight"].astype(np.float16))
    return {
        "tokenizer.json": tokenizer.to_str().encode(),
        "vocabulary.npy": vocabulary.getvalue(),
        "layers.onnx": _Graph(weights, bert.config).serialized(),
    }


class _Graph:
    """BERT's layers, from word vectors (texts, tokens, width) to token vectors. Texts have equal lengths."""

    def __init__(self, weights: dict[str, np.ndarray], config: Any) -> None:
        self.weights, self.config = weights, config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def serialized(self) -> bytes:
        positions = self.weights["embeddings.position_embeddings.weight"]
        places = self.constant(positions + self.weights["embeddings.token_type_embeddings.weight"][0])
        tokens = self.node("Shape", "words", start=1, end=2)
        state = self.normed("words", self.node("Slice", places, self.constant(np.array([0])), tokens), "embeddings")
        for index in range(self.config.num_hidden_layers):
            state = self.layer(state, f"encoder.layer.{index}")
        ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * 3)] for name in ("words", state)]
        graph = helper.make_graph(self.nodes, "encoder", ends[0], ends[1], self.constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME_OPS, 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=10).SerializeToString())

    def layer(self, state: str, name: str) -> str:
        parts = self.dense(state, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        mixed = self.node("MultiHeadAttention", *parts, domain=_RUNTIME_OPS, num_heads=self.config.num_attention_heads)
        state = self.normed(self.dense(mixed, f"{name}.attention.output.dense")[0], state, f"{name}.attention.output")
        inner = self.node("Gelu", *self.dense(state, f"{name}.intermediate.dense"))
        return self.normed(self.dense(inner, f"{name}.output.dense")[0], state, f"{name}.output")

    def dense(self, state: str, *names: str) -> list[str]:
        """The outputs of linear layers that share one input, which is rounded to bytes once."""
        step, zero = self.constant(np.array(1 / 127, np.float32)), self.constant(np.array(128, np.uint8))
        peak = self.node("ReduceMax", self.node("Abs", state), self.constant(np.array([-1])))
        rounded = self.node("QuantizeLinear", self.node("Div", state, peak), step, zero)
        outputs = []
        for name in names:
            weight = self.weights[f"{name}.weight"].T
            scale = np.abs(weight).max(axis=0) / _LARGEST_WEIGHT
            factors = rounded, self.constant(np.rint(weight / scale).astype(np.int8))
            product = self.node("MatMulIntegerToFloat", *factors, step, self.constant(scale), zero, domain=_RUNTIME_OPS)
            bias = self.constant(self.weights[f"{name}.bias"])
            outputs.append(self.node("Add", self.node("Mul", product, peak), bias))
        return outputs

    def normed(self, state: str, skipped: str, name: str) -> str:
        scale, bias = (self.constant(self.weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias"))
        total = self.node("Add", state, skipped)
        return self.node("LayerNormalization", total, scale, bias, epsilon=self.config.layer_norm_eps)

    def node(self, operation: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, inputs, [output], **attributes))
        return output

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)
