"""The encoder's vectors for the texts to train on, kept on disk until the run ends."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

from tqdm import tqdm

from saywhy.io.disk import write_bytes
from saywhy.sequences.networks.encoder import Encoder
from saywhy.training.checkpoints import device

PARTS = "encodings-*.bin"

_PART = 2_000  # texts in a file
_MOST_TOKENS = 1_000  # that run at once


def encodings(
    encoder: Encoder, texts: Iterable[str], folder: Path, tell: Callable[[str], object]
) -> dict[str, bytes]:
    """A file is named after its encoder and its texts, so that no other run takes it up."""
    distinct = sorted({"", *texts}, key=lambda text: (len(text), text))
    tell(f"Encoding {len(distinct):,} texts.")
    identity = hashlib.sha256(encoder.blueprint.model_dump_json().encode())
    for weights in encoder.model.state_dict().values():
        identity.update(weights.numpy().tobytes())
    encoder.model.to(device())
    found, size = dict[str, bytes](), 4 * encoder.width
    for start in tqdm(range(0, len(distinct), _PART), unit="part", leave=False, disable=None):
        part, name = distinct[start : start + _PART], identity.copy()
        name.update(ascii(part).encode())
        path = folder / PARTS.replace("*", name.hexdigest()[:16])
        if not (path.exists() and path.stat().st_size == size * len(part)):
            write_bytes(path, b"".join(encoder.encode(part, _MOST_TOKENS)))
        vectors = path.read_bytes()
        found |= {text: vectors[n * size : (n + 1) * size] for n, text in enumerate(part)}
    return found
