"""One post's breadth-first search. The curves, the trace of a hashtag and a user's feed are all read from it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from weaktie.compiled import kernel
from weaktie.network import Network
from weaktie.ranking import Lists

# Unsigned indices spare the compiled loops a check for negative ones.
Indices = NDArray[np.uint32]

#: The columns of `Scratch.marks`. The search owns SEEN, and its caller the rest. One row fits a cache line.
SEEN, HASHTAG, REACHED, OWN = range(4)

_GOLDEN, _MIXER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9), np.uint64(32)


class Rows(NamedTuple):
    """Row i is items[starts[i] : starts[i + 1]]."""

    starts: Indices
    items: Indices

    @classmethod
    def of(cls, matrix: sparse.csr_array | sparse.csc_array) -> "Rows":
        starts, items = (np.require(part, np.int32, "CW").view(np.uint32) for part in (matrix.indptr, matrix.indices))
        return cls(starts, items)


class Cascades(NamedTuple):
    """Each post's author, the step at which it goes out, and who passes it on."""

    authors: Indices
    steps: NDArray[np.int32]
    reposters: Rows
    #: Anyone else passes post p on if a 32-bit hash of draws[p] and their number is below the threshold.
    draws: NDArray[np.uint64]
    threshold: np.uint64


class Followers(NamedTuple):
    """Who links to each user in the training network, and who was recommended each user."""

    existing: Rows
    recommended: Rows

    @classmethod
    def of(cls, network: Network, lists: Lists) -> "Followers":
        return cls(Rows.of(network.into), Rows.of(lists.matrix().astype(bool).tocsc()))


class Scratch(NamedTuple):
    """One thread's working arrays. A search leaves its arrivals here, in order, in batches from one sender."""

    marks: NDArray[np.int32]
    passers: Indices
    receivers: Indices
    #: A row a batch: where it ends in `receivers`, its step, its sender, and 1 if recommended links carried it.
    batches: NDArray[np.int32]

    @classmethod
    def for_users(cls, users: int) -> "Scratch":
        queues = np.empty(users, np.uint32), np.empty(users, np.uint32)
        return cls(np.zeros((users, 4), np.int32), *queues, np.empty((users, 4), np.int32))


END, STEP, SENDER, RECOMMENDED = range(4)


@kernel
def search(cascades: Cascades, followers: Followers, scratch: Scratch, post: int, stamp: int) -> int:
    """Find the first arrivals of `post`, and give the number of batches. `stamp` is positive and new to `scratch`.

    At each step existing links go first, so a recommended link is credited only with what they would not have brought.
    """
    marks, passers, receivers, batches = scratch
    reposters, draw = cascades.reposters, cascades.draws[post]
    for place in range(reposters.starts[post], reposters.starts[post + 1]):
        marks[reposters.items[place], SEEN] = -stamp
    passers[0] = cascades.authors[post]
    marks[passers[0], SEEN] = stamp
    step, first, queued, arrived, recorded, filled = cascades.steps[post], 0, 1, 0, 0, 0
    while first < queued:
        last = queued
        for recommended in range(2):
            starts, users = followers.recommended if recommended else followers.existing
            for turn in range(first, last):
                sender = passers[turn]
                for place in range(starts[sender], starts[sender + 1]):
                    user = users[np.uint64(place)]
                    seen = marks[user, SEEN]
                    if seen != stamp:
                        marks[user, SEEN] = stamp
                        receivers[np.uint64(arrived)] = user
                        arrived += 1
                        mixed = (draw ^ user) * _GOLDEN
                        if seen == -stamp or ((mixed ^ (mixed >> _HALF)) * _MIXER) >> _HALF < cascades.threshold:
                            passers[queued] = user
                            queued += 1
                if arrived > recorded:
                    batches[filled, END], batches[filled, STEP] = arrived, step
                    batches[filled, SENDER], batches[filled, RECOMMENDED] = sender, recommended
                    recorded = arrived
                    filled += 1
        first = last
        step += 1
    return filled
