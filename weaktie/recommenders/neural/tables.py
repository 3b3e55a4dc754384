"""The form that every trained model takes."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

#: An array of numpy or of the backend.
Tensor = Any


class Tables(NamedTuple):
    """score(u, v) = source[u]·candidate[v] + head(source_hidden[u] + candidate_hidden[v]).

    The head is a ReLU before each (kernel, bias) layer. Its first layer is split into the two hidden tables, so that
    this layer is computed once a user and not once a pair. A model without a head has no hidden tables.
    """

    source: Tensor
    candidate: Tensor
    source_hidden: Tensor = None
    candidate_hidden: Tensor = None
    head: tuple[tuple[Tensor, Tensor], ...] = ()

    def arrays(self) -> dict[str, Tensor]:
        named = {name: table for name, table in zip(self._fields[:4], self, strict=False) if table is not None}
        for number, (kernel, bias) in enumerate(self.head):
            named |= {f"kernel{number}": kernel, f"bias{number}": bias}
        return named

    @classmethod
    def from_arrays(cls, named: Mapping[str, np.ndarray]) -> Self:
        layers = sum(name.startswith("kernel") for name in named)
        head = tuple((named[f"kernel{number}"], named[f"bias{number}"]) for number in range(layers))
        return cls(named["source"], named["candidate"], named.get("source_hidden"), named.get("candidate_hidden"), head)
