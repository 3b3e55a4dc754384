"""Where users stand in a drawing."""

from pathlib import Path

import numpy as np
from scipy import sparse

from weaktie import progress
from weaktie.dataset import Dataset, digest
from weaktie.graphs import seeded_graph
from weaktie.network import Floats
from weaktie.store import load_arrays, save_arrays, trim

ROUNDS, STEPS = 12, 25


def kept_positions(dataset: Dataset) -> Floats:
    """The dataset's layout, kept on disk unless the data is private."""
    undirected = dataset.network.undirected
    if dataset.private:
        return positions(undirected)
    key = digest(undirected, Path(__file__).read_bytes())[:32]
    if kept := load_arrays("layouts", key):
        return kept["positions"]
    places = positions(undirected)
    save_arrays("layouts", key, {"positions": places})
    trim("layouts", 2**26)
    return places


def positions(undirected: sparse.csr_array, seed: int = 0) -> Floats:
    """A users × 2 Fruchterman-Reingold layout inside the unit circle.

    It sees links only. Laying each community out apart would overstate their separation.
    """
    size = undirected.shape[0]
    if size < 2:
        return np.zeros((size, 2))
    side = np.sqrt(size)
    places = np.random.default_rng(seed).uniform(-side / 2, side / 2, (size, 2))
    # In rounds, because igraph holds the interpreter for a whole call and other visitors need their turn.
    for done in range(ROUNDS):
        progress.report("Laying out the network", done, ROUNDS)
        with seeded_graph(undirected, seed + done) as graph:
            heat = side / 4 * (1 - done / ROUNDS) ** 2
            places = np.array(
                graph.layout_fruchterman_reingold(niter=STEPS, seed=places.tolist(), start_temp=heat).coords
            )
    return framed(places)


def framed(places: Floats) -> Floats:
    """The same picture centred, its long axis level, with strays drawn in so that they do not shrink the rest."""
    centred = places - np.median(places, axis=0)
    centred = centred @ np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1]
    distance = np.hypot(*centred.T)
    edge = np.quantile(distance, 0.9) or 1.0
    drawn_in = np.where(distance > edge, edge * (1 + 0.25 * np.tanh((distance / edge - 1) / 0.25)), distance)
    return centred * (drawn_in / np.maximum(distance, 1e-12) / max(drawn_in.max(), 1e-12))[:, None]
