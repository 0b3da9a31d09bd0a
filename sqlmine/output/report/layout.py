"""Where a network's nodes go."""

import numpy as np
from numpy.typing import NDArray

_STEPS = 300
_LABEL_SHAPE = np.array([1.0, 3.0])  # a label is wide and low, so nodes may be closer in height


def positions(nodes: int, ends: NDArray[np.intp]) -> NDArray[np.float64]:
    """Points in the unit square whose distances follow the links, by stress majorization."""
    steps = np.full((nodes, nodes), np.inf)
    steps[ends[0], ends[1]] = steps[ends[1], ends[0]] = 1
    np.fill_diagonal(steps, 0)
    for through in range(nodes):
        steps = np.minimum(steps, steps[:, [through]] + steps[[through]])
    wanted = np.minimum(steps, 3.5)  # groups with no link between them stay in view
    weights = np.where(np.isinf(steps), 0.02, 1 / np.maximum(steps, 1) ** 2) * (steps > 0)
    points = np.random.default_rng(0).random((nodes, 2))
    for _ in range(_STEPS):
        offsets = points[:, None] - points
        distances = np.linalg.norm(offsets, axis=2, keepdims=True) + 1e-9
        targets = points + wanted[..., None] * offsets / distances
        points = (weights[..., None] * targets).sum(1) / weights.sum(1, keepdims=True)
    return _spread((points - points.min(0)) / np.maximum(np.ptp(points, axis=0), 1e-9))


def _spread(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Push apart the nodes whose labels would touch."""
    for _ in range(_STEPS):
        offsets = (points[:, None] - points) * _LABEL_SHAPE
        distances = np.linalg.norm(offsets, ord=4, axis=2, keepdims=True) + 1e-9
        push = offsets / distances * np.maximum(0.27 - distances, 0)
        points = np.clip(points + 0.3 * push.sum(1) / _LABEL_SHAPE, 0, 1)
    return points
