"""The way one hashtag travels, and what reaches one user."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from weaktie.compiled import CORES, in_blocks, kernel
from weaktie.diffusion.search import (
    END,
    RECOMMENDED,
    SEEN,
    SENDER,
    STEP,
    Cascades,
    Followers,
    Indices,
    Scratch,
    search,
)
from weaktie.diffusion.spread import Spread
from weaktie.errors import InputError
from weaktie.network import Ints, Network
from weaktie.ranking import Lists


@dataclass(frozen=True, eq=False)
class Trace:
    """One hashtag's journey, in user numbers."""

    #: Everyone who posts it, and the step at which they first do.
    authors: Ints
    posted: Ints
    #: Its first arrival at each user it reaches, in order of step: when, from whom and to whom.
    steps: Ints
    senders: Ints
    receivers: Ints
    #: Whether a recommended link carried it. An existing link that brings it at the same step takes the credit.
    recommended: NDArray[np.bool_]


def trace_hashtag(spread: Spread, network: Network, lists: Lists, hashtag: str) -> Trace:
    """Who first passed `hashtag` to whom, and at which step."""
    found = np.flatnonzero(spread.vocabulary == hashtag.removeprefix("#").casefold())
    if not len(found):
        raise InputError(f"{hashtag!r} is not among the {len(spread.vocabulary):,} hashtags that spread.")
    posts = spread.tagged.items[spread.tagged.starts[found[0]] : spread.tagged.starts[found[0] + 1]]
    firsts = np.zeros((network.size, 4), np.int32)
    _first_arrivals(spread.cascades, Followers.of(network, lists), Scratch.for_users(network.size), posts, firsts)
    receivers = np.flatnonzero(firsts[:, STEP])
    receivers = receivers[np.argsort(firsts[receivers, STEP], kind="stable")]
    authors, earliest = np.unique(spread.cascades.authors[posts].astype(np.int32), return_index=True)
    steps, senders, recommended = firsts[receivers][:, [STEP, SENDER, RECOMMENDED]].T
    return Trace(authors, spread.cascades.steps[posts[earliest]], steps, senders, receivers, recommended > 0)


def hashtags_reaching(spread: Spread, network: Network, lists: Lists, user: int) -> pd.DataFrame:
    """The hashtags that reach `user`, most frequent first: hashtag, posts (that bring it), own (they post it too)."""
    followers, arrives = Followers.of(network, lists), np.zeros(spread.post_count, bool)

    def watch(start: int, stop: int) -> None:
        _watch(spread.cascades, followers, Scratch.for_users(network.size), int(user), start, stop, arrives)

    in_blocks(watch, spread.post_count, max(20_000, spread.post_count // (4 * CORES)))
    written = spread.cascades.authors == user
    counts, own = (arrives & ~written) @ spread.hashtags, written @ spread.hashtags
    table = pd.DataFrame({"hashtag": spread.vocabulary, "posts": counts.astype(np.int64), "own": own > 0})
    return table[counts > 0].sort_values("posts", ascending=False, kind="stable", ignore_index=True)


@kernel
def _first_arrivals(
    cascades: Cascades, followers: Followers, scratch: Scratch, posts: Indices, firsts: NDArray[np.int32]
) -> None:
    """Keep in each user's row of `firsts` the earliest batch that reaches them, existing links before recommended."""
    batches = scratch.batches
    for place in range(len(posts)):
        begin = 0
        for batch in range(search(cascades, followers, scratch, np.int64(posts[place]), place + 1)):
            when = 2 * batches[batch, STEP] + batches[batch, RECOMMENDED]
            for user in scratch.receivers[begin : batches[batch, END]]:
                if not firsts[user, STEP] or when < 2 * firsts[user, STEP] + firsts[user, RECOMMENDED]:
                    for column in range(4):
                        firsts[user, column] = batches[batch, column]
            begin = batches[batch, END]


@kernel
def _watch(
    cascades: Cascades,
    followers: Followers,
    scratch: Scratch,
    user: int,
    start: int,
    stop: int,
    sees: NDArray[np.bool_],
) -> None:
    for post in range(start, stop):
        search(cascades, followers, scratch, post, post + 1)
        sees[post] = scratch.marks[user, SEEN] == post + 1
