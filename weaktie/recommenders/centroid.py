"""People whose audiences write about the same things."""

import numpy as np
from scipy import sparse

from weaktie import progress
from weaktie.ranking import Ranking
from weaktie.recommenders.entry import Recommender, Request
from weaktie.recommenders.neighbourhood import SIDES, neighbours
from weaktie.recommenders.product import multiply
from weaktie.recommenders.selection import dense_block, select
from weaktie.settings import Option


def centroid(request: Request, side: str) -> Ranking:
    """The cosine between sums of the tf-idf vectors of the training posts by each user's neighbours."""
    from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
    from sklearn.preprocessing import normalize

    dataset, posts, rows = request.dataset, request.dataset.posts, request.dataset.training_posts
    assert posts is not None
    progress.report("Reading posts")
    if dataset.has_text and posts.texts is not None:
        # Any run of letters or any other sign is a term, so no text leaves the vocabulary empty.
        terms = TfidfVectorizer(token_pattern=r"\w+|[^\w\s!-~]|^\S").fit_transform(posts.texts[rows])
    else:
        terms = TfidfTransformer().fit_transform(posts.hashtags[rows])
    written = sparse.csr_array(
        (np.ones(len(rows)), (posts.authors[rows], np.arange(len(rows)))), shape=(request.network.size, len(rows))
    )
    centroids = sparse.csr_array(normalize(neighbours(request.network, side) @ (written @ terms)))
    by_term = centroids.T.tocsr()
    return select(request, lambda a, b: multiply(centroids[a:b], by_term), dense_block(request.network.size))


ENTRIES = (
    Recommender(
        "centroid",
        "Audience's words",
        "People whose followers write about the same things as the user's followers (the poster's Centroid CB).",
        "Hannon, Bennett and Smyth, 2010",
        centroid,
        (Option("side", str, "in", "whose posts describe a user: in, out or either (und)", "Posts of", SIDES),),
        needs=("text or hashtags",),
        seconds=lambda users, links: 2e-8 * users**2,
    ),
)
