"""An unfinished training run on disk, so that it can go on where it stopped."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from saywhy.errors import SettingError
from saywhy.io.disk import write_bytes

CHECKPOINT = "checkpoint.safetensors"


def device() -> torch.device:
    """A GPU where there is one."""
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


class Checkpoint:
    """Only a run with the same `identity`, its data and settings, resumes it."""

    def __init__(
        self,
        folder: Path,
        identity: object,
        modules: Mapping[str, nn.Module],
        optimizer: torch.optim.Optimizer,
        name: str = CHECKPOINT,
    ) -> None:
        self.path, self._modules, self._optimizer = folder / name, modules, optimizer
        self._identity = hashlib.sha256(ascii(identity).encode()).hexdigest()

    def save(self, **progress: float) -> None:
        parts = {name: module.state_dict() for name, module in self._modules.items()}
        parts |= self._optimizer.state_dict()["state"]
        # Copied, because on a GPU an LSTM's weights share one buffer, which safetensors refuses.
        tensors = {
            f"{owner}/{key}": tensor.to("cpu", copy=True)
            for owner, part in parts.items()
            for key, tensor in part.items()
        }
        notes = {"identity": self._identity, "progress": json.dumps(progress)}
        write_bytes(self.path, save(tensors, notes))

    def restore(self) -> dict[str, Any]:
        """The progress that was saved; nothing if there is no checkpoint."""
        if not self.path.exists():
            return {}
        try:
            with safe_open(self.path, "pt") as file:
                notes, names = file.metadata() or {}, file.keys()
                tensors = {name: file.get_tensor(name) for name in names}
        except (OSError, SafetensorError):
            notes = {}
        if notes.get("identity") != self._identity:
            raise SettingError(
                f"{self.path} is damaged, or is from a run with other examples or settings. "
                "Repeat that run's command to finish it, or pass --restart to discard it."
            )
        parts: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for name, tensor in tensors.items():
            owner, key = name.split("/")
            parts[owner][key] = tensor
        for name, module in self._modules.items():
            module.load_state_dict(parts.pop(name, {}))
        moments = {int(parameter): state for parameter, state in parts.items()}
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": moments})
        return dict(json.loads(notes["progress"]))

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
