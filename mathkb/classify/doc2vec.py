"""Doc2Vec (the distributed bag of words) as a linear map from a paper's features to its vector."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mathkb.classify.learners import Matrix
from mathkb.classify.model import Floats
from mathkb.support.extras import import_extra

_DIMENSIONS = 200
_TOKENS_TO_TRAIN_ON = 20_000_000
_NOISE_EXPONENT = 0.75  # of the counts from which gensim draws its negative samples


def embedding(counts: Matrix) -> Floats:
    """gensim learns the output vectors. A paper's vector is then one Newton step from zero on the same objective.

    gensim's own inference takes many random steps, so it would need gensim at prediction and vary from run to run.
    """
    gensim = import_extra("gensim.models.doc2vec", "doc2vec")

    class Corpus:
        def __iter__(self) -> Iterator[Any]:
            for row in range(counts.shape[0]):
                span = slice(counts.indptr[row], counts.indptr[row + 1])
                # gensim reads no more than 10,000 tokens of a document, so repeats are damped as they are in TF-IDF.
                repeats = np.rint(1 + np.log(counts.data[span])).astype(int)
                yield gensim.TaggedDocument(np.repeat(counts.indices[span], repeats).astype(str).tolist(), [row])

    epochs = int(np.clip(_TOKENS_TO_TRAIN_ON // counts.nnz, 5, 40))
    model = gensim.Doc2Vec(Corpus(), dm=0, vector_size=_DIMENSIONS, min_count=1, epochs=epochs, workers=1, seed=0)
    vectors = model.syn1neg[[model.wv.key_to_index[str(column)] for column in range(counts.shape[1])]]
    noise = counts.sum(axis=0) ** _NOISE_EXPONENT
    noise /= noise.sum()
    centred = vectors - noise @ vectors
    curvature = (centred.T * noise) @ centred
    damping = np.trace(curvature) / _DIMENSIONS * np.eye(_DIMENSIONS)
    return np.asarray(np.linalg.solve(curvature + damping, centred.T).T, dtype=np.float32)
