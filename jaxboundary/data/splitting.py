"""Training and test rows, each with the classes in the shares that all the points have."""

import numpy as np

from jaxboundary.data.points import Points
from jaxboundary.data.samples import Sample
from jaxboundary.data.scaling import check_features, choose_scaling

TEST_SHARE = 0.2
LEAST_ROWS, LEAST_OF_A_CLASS = 40, 5
"""With fewer, a test share would measure only luck, so none is held out."""


def split_sample(points: Points, seed: int, most_training: int, most_test: int) -> Sample:
    """A fifth held out, and a sample of the rest to train on. The seed only picks the rows."""
    check_features(points)
    generator = np.random.default_rng(seed)
    labels = np.flatnonzero(points.counts)
    pools = sorted((generator.permutation(np.flatnonzero(points.y == k)) for k in labels), key=len)
    shares = [len(pool) / len(points) for pool in pools]

    def draw(size: int) -> Points:
        rows: list[int] = []
        for i, share in enumerate(shares):
            later, wanted = pools[i + 1 :], size - len(rows)
            # At least one of each class, and as many as the commoner classes cannot supply.
            count = max(1, round(share * size), wanted - sum(map(len, later)))
            count = min(count, wanted - len(later))
            rows.extend(pools[i][:count])
            pools[i] = pools[i][count:]
        return points.take(np.sort(rows))

    enough = len(points) >= LEAST_ROWS and len(pools[0]) >= LEAST_OF_A_CLASS
    test = draw(min(round(TEST_SHARE * len(points)), most_test)) if enough else None
    training = draw(min(len(points) - len(test or ()), most_training))
    return Sample(training, test, choose_scaling(training))
