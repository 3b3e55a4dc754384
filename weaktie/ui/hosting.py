"""What this server offers its visitors."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from weaktie.experiment import Experiment
from weaktie.memo import Memo

#: Samples and everything computed from them, for all visitors.
SHARED = Memo(768 * 2**20)


@dataclass(frozen=True)
class Host:
    """The defaults suit one person on their own machine."""

    classroom: bool = False
    uploads: bool = True
    training: bool = True
    #: The files that the server was started with.
    own: Experiment | None = None
    #: The choices that a visitor starts from, by key.
    start: Mapping[str, Any] = field(default_factory=dict)

    @property
    def limits(self) -> dict[str, float]:
        """The highest values that a visitor may ask for, where they are lower than the options' own."""
        return {"k": 30, "depth": 200, "resolution": 5} if self.classroom else {}


_host = Host()


def host() -> Host:
    return _host


def set_host(new: Host) -> None:
    global _host
    _host = new
