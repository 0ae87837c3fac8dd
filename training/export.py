"""Writes the model files that the studio ships."""

import tempfile
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch import Tensor, nn

from bpmn_studio.analyst.embedded.tagging.encoder import WIDTH
from bpmn_studio.analyst.embedded.tagging.features import OF_CLAUSE, OF_ELEMENT, OF_PAIR
from training.network import LINKER_INPUTS, LINKER_OUTPUTS, TAGGER_OUTPUTS, Lower, Network, upper_layers


def export_encoder(stock: Any, tokenizer: Tokenizer, kept: list[int], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    _write(Lower(stock, kept), {"ids": torch.arange(4, 24)[None]}, ["out"], folder / "lower.onnx")
    export_meaning(upper_layers(stock), folder)
    (folder / "tokenizer.json").write_text(tokenizer.to_str(), "utf-8")


def export_meaning(tower: nn.Module, folder: Path) -> None:
    _write(tower, {"states": torch.zeros(1, 20, WIDTH)}, ["out"], folder / "meaning.onnx")


def export_reader(network: Network, folder: Path) -> None:
    whole = torch.long
    given = {"states": torch.zeros(1, 20, WIDTH), "shapes": torch.zeros(20, 4, dtype=whole), "firsts": torch.arange(9)}
    _write(network.tagger, given, TAGGER_OUTPUTS, folder / "tagger.onnx")
    tables = (
        *(torch.zeros(1, 9, WIDTH), torch.zeros(1, 4, dtype=whole), torch.zeros(1, 9, dtype=whole)),
        *(torch.zeros(1, 4, OF_CLAUSE), torch.zeros(1, 3, OF_ELEMENT), torch.zeros(1, 4, 7, OF_PAIR)),
        *(torch.zeros(1, 4, 9, dtype=whole) for _ in range(3)),
    )
    inputs = dict(zip(LINKER_INPUTS, tables, strict=True))
    _write(network.linker, inputs, LINKER_OUTPUTS, folder / "linker.onnx", is_exact=True)


def _write(module: nn.Module, inputs: dict[str, Tensor], outputs: Any, path: Path, *, is_exact: bool = False) -> None:
    def free(name: str, table: Tensor) -> dict[int, str]:
        """Every axis but a batch of one, and a float table's width, can have any size."""
        axes = range(table.shape[0] == 1, table.dim() - (table.is_floating_point() or name == "shapes"))
        return {axis: f"{name}_{axis}" for axis in axes}

    with tempfile.TemporaryDirectory() as scratch:
        exact = path if is_exact else Path(scratch) / "exact.onnx"
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            exact,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: free(name, table) for name, table in inputs.items()},
            opset_version=17,
            dynamo=False,
        )
        if not is_exact:
            kinds = ["MatMul", "Gather"] if "ids" in inputs else ["MatMul"]
            options = {"per_channel": True, "reduce_range": True, "weight_type": QuantType.QInt8}
            quantize_dynamic(exact, path, op_types_to_quantize=kinds, **options)
