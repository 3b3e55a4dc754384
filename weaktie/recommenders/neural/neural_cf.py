"""NeuMF (He et al., WWW 2017), with users as the items."""

from keras import ops
from scipy import sparse

from weaktie.recommenders.neural.links import LinkModel
from weaktie.recommenders.neural.tables import Tables
from weaktie.recommenders.neural.trainer import Head, Inputs

PRODUCT, EMBEDDING = 8, 32


class NeuralCF(LinkModel):
    """An 8-d weighted product and an MLP (64→32→16→8) with tables of their own, summed into one logit."""

    label = "Neural CF"
    learning_rate = 0.03
    weight_decay = 0.3

    def __init__(self, interactions: sparse.csr_array, seed: int, negatives: int = 4) -> None:
        super().__init__(interactions, seed, negatives)
        users = interactions.shape[0]
        self.factors = [self.weight((users, PRODUCT), 0.05) for _ in range(2)]
        self.embeddings = [self.weight((users, EMBEDDING), 0.05) for _ in range(2)]
        self.product_weights = self.weight((PRODUCT,), 0.1)
        self.mlp = Head(self, 2 * EMBEDDING, 32, 16, 8, 1)

    def tables(self, inputs: Inputs) -> Tables:
        source = self.factors[0] * ops.add(1.0, self.product_weights)
        return Tables(source, self.factors[1], *self.mlp.parts(*self.embeddings))
