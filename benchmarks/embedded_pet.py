"""Span F1 on PET, cross-validated by document. It needs the `train` extra.

python -m training.train --checkpoint corpus-only.pt --out scratch
python -m benchmarks.embedded_pet DATA_FOLDER corpus-only.pt

Each fold starts from the checkpoint, which must not have been trained on PET.
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random

import torch

from bpmn_studio.analyst.embedded.decoder import best_spans, log_softmax
from training.examples import pet_examples
from training.fit import fit, word_states
from training.pet import PET_TAGS, PetSentence, read_pet
from training.train import load_checkpoint

Document = list[PetSentence]


def score_fold(
    checkpoint: Path, taught: list[Document], tested: list[Document], epochs: int
) -> Counter[tuple[str, str]]:
    """Counts of gold, found and right spans by kind. A span is right only with its exact words and kind."""
    network, tokenizer, _ = load_checkpoint(checkpoint)
    fit(network, lambda random: pet_examples(tokenizer, taught, random.randint(40, 90)), epochs, 2e-4, batch_pieces=220)
    counts: Counter[tuple[str, str]] = Counter()
    for example in pet_examples(tokenizer, tested):
        with torch.no_grad():
            found = set(best_spans(log_softmax(network.pet_head(word_states(network, [example])).numpy()), PET_TAGS))
        certain = torch.eye(len(PET_TAGS))[[labels[-1] for labels in example.labels]].numpy()
        gold = set(best_spans(certain, PET_TAGS))
        for name, spans in (("gold", gold), ("found", found), ("right", gold & found)):
            counts.update((name, kind) for span in spans for kind in (span[0], "all"))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--folds", type=int, default=3)
    parser.add_argument("--epochs", type=int, default=5)
    arguments = parser.parse_args()
    documents = list(read_pet(arguments.data / "pet").values())
    Random(0).shuffle(documents)
    counts: Counter[tuple[str, str]] = Counter()
    for fold in range(arguments.folds):
        taught = [document for index, document in enumerate(documents) if index % arguments.folds != fold]
        counts += score_fold(arguments.checkpoint, taught, documents[fold :: arguments.folds], arguments.epochs)
    for kind in sorted({kind for _, kind in counts}):
        f1 = 2 * counts["right", kind] / (counts["gold", kind] + counts["found", kind])
        print(f"{kind}: F1={f1:.3f} spans={counts['gold', kind]}")


if __name__ == "__main__":
    main()
