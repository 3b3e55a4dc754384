"""Speed, external hashtag rate and hashtag Gini complement at every step.

Hashtags are taken one at a time, each with the searches of its posts, so the state is a few numbers for each user.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from weaktie.compiled import CORES, in_blocks, kernel
from weaktie.diffusion.search import END, HASHTAG, OWN, REACHED, STEP, Cascades, Followers, Rows, Scratch, search
from weaktie.diffusion.spread import Spread
from weaktie.network import Floats, Ints, Network
from weaktie.ranking import Lists

#: The columns of a tally by step: arrivals, hashtags on them, and those that count as the receiver's own from then on.
ARRIVALS, RECEIVED, FAMILIAR = range(3)
#: The columns of a gain: at this step, this hashtag reached so many users for the first time.
WHEN, WHICH, USERS = range(3)
#: Fewer searches than this are not worth a thread.
SEARCHES_EACH = 5000


@dataclass(frozen=True, eq=False)
class Curves:
    """Values at steps 1, 2, … up to the last post or arrival. NaN marks a value that is not defined."""

    speed: Ints
    ehr: Floats
    hgc: Floats

    @property
    def steps(self) -> Ints:
        return np.arange(1, len(self.speed) + 1)

    def final(self) -> dict[str, float | None]:
        rates = {"ehr": float(self.ehr[-1]), "hgc": float(self.hgc[-1])}
        return {"speed": int(self.speed[-1])} | {key: None if np.isnan(rate) else rate for key, rate in rates.items()}


def diffuse(spread: Spread, network: Network, lists: Lists) -> Curves | None:
    """Spread the posts over the network plus the lists' links. None if there is no post to spread."""
    if not spread.post_count:
        return None
    followers, hashtags = Followers.of(network, lists), len(spread.vocabulary)
    searches = spread.tagged.starts
    parts = int(np.clip(searches[-1] // SEARCHES_EACH, 1, 4 * CORES))
    cuts = np.searchsorted(searches, np.linspace(0, searches[-1], parts + 1))
    results = in_blocks(lambda part, _: _tally(spread, followers, cuts[part], cuts[part + 1]), parts, 1)

    totals = np.zeros((max(len(tally) for tally, _ in results), 3), np.int64)
    for tally, _ in results:
        totals[: len(tally)] += tally
    arrivals, received, familiar = totals.cumsum(axis=0)[1:].T
    gains = np.concatenate([gains for _, gains in results])
    gains = gains[np.argsort(gains[:, WHEN])]
    differences = np.zeros(len(totals), np.int64)
    _tally_differences(gains, np.zeros(hashtags, np.int64), np.zeros(network.size, np.int64), differences)
    reached = np.bincount(gains[:, WHEN], gains[:, USERS], len(totals)).cumsum()[1:]
    with np.errstate(invalid="ignore"):
        ehr = (received - familiar) / received
        return Curves(arrivals, ehr, 1 - differences.cumsum()[1:] / ((hashtags - 1) * reached))


def _tally(spread: Spread, followers: Followers, start: int, stop: int) -> tuple[Ints, Ints]:
    """The tally by step, from 0, and the gains of the hashtags in range(start, stop)."""
    users, last = len(followers.existing.starts) - 1, int(spread.cascades.steps.max())
    horizon = last + users + 1
    scratch, tally, slots = Scratch.for_users(users), np.zeros((horizon, 3), np.int64), np.zeros(horizon, np.int64)
    room = np.empty((2 * horizon, 3), np.int32)
    gains, hashtags = [room[:0]], Rows.of(spread.hashtags)
    while start < stop:
        start, filled, latest = _tally_hashtags(
            spread.cascades, followers, scratch, spread.tagged, hashtags, int(start), int(stop), tally, slots, room
        )
        gains.append(room[:filled].copy())
        last = max(last, latest)
    return tally[: last + 1], np.concatenate(gains)


@kernel
def _tally_hashtags(
    cascades: Cascades,
    followers: Followers,
    scratch: Scratch,
    tagged: Rows,
    hashtags: Rows,
    hashtag: int,
    stop: int,
    tally: NDArray[np.int64],
    slots: NDArray[np.int64],
    gains: NDArray[np.int32],
) -> tuple[int, int, int]:
    """Tally hashtags until `stop`, or until `gains` might not hold another: the next one, the gains, the last step.

    slots[step] is 1 + the row of `gains` for the current hashtag at that step, or 0.
    """
    marks, _, receivers, batches = scratch
    filled = latest = 0
    while hashtag < stop and filled + len(slots) <= len(gains):
        first, end, opened = np.int64(tagged.starts[hashtag]), np.int64(tagged.starts[hashtag + 1]), filled
        for place in range(end - 1, first - 1, -1):  # backwards, so that an author's earliest post is written last
            marks[cascades.authors[tagged.items[place]], OWN] = cascades.steps[tagged.items[place]]
        for place in range(first, end):
            post, begin = np.int64(tagged.items[place]), 0
            # A post is searched once for each of its hashtags, and counts towards speed with the first.
            counts = hashtags.items[hashtags.starts[post]] == hashtag
            for batch in range(search(cascades, followers, scratch, post, place + 1)):
                step, arrived, fresh = batches[batch, STEP], batches[batch, END], 0
                for arrival in range(begin, arrived):
                    user = receivers[np.uint64(arrival)]
                    if marks[user, OWN]:
                        tally[max(step, marks[user, OWN]), FAMILIAR] += 1
                    if marks[user, HASHTAG] != hashtag + 1:
                        marks[user, HASHTAG] = hashtag + 1
                    elif marks[user, REACHED] > step:
                        gains[slots[marks[user, REACHED]] - 1, USERS] -= 1
                    else:
                        continue
                    marks[user, REACHED] = step
                    fresh += 1
                if not slots[step]:
                    gains[filled, WHEN], gains[filled, WHICH], gains[filled, USERS] = step, hashtag, 0
                    filled += 1
                    slots[step] = filled
                gains[slots[step] - 1, USERS] += fresh
                tally[step, RECEIVED] += arrived - begin
                tally[step, ARRIVALS] += counts * (arrived - begin)
                begin, latest = arrived, max(latest, step)
        for place in range(first, end):
            marks[cascades.authors[tagged.items[place]], OWN] = 0
        for row in range(opened, filled):
            slots[gains[row, WHEN]] = 0
        hashtag += 1
    return hashtag, filled, latest


@kernel
def _tally_differences(
    gains: NDArray[np.int32], reach: NDArray[np.int64], above: NDArray[np.int64], differences: NDArray[np.int64]
) -> None:
    """Add up, by step, the change in the Gini numerator Σ|x_i − x_j| over pairs of hashtags, without sorting.

    above[c] is the number of hashtags that have reached more than c users. One that grows from c to c + 1 comes closer
    to those, and moves away from the rest.
    """
    for row in range(len(gains)):
        hashtag, users, ahead = gains[row, WHICH], gains[row, USERS], 0
        for level in range(reach[hashtag], reach[hashtag] + users):
            ahead += above[np.uint64(level)]
            above[np.uint64(level)] += 1
        reach[hashtag] += users
        differences[gains[row, WHEN]] += users * (len(reach) - 1) - 2 * ahead
