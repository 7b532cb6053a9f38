import numpy as np
import pytest
from matplotlib.colors import to_rgba_array

from jaxboundary.plots.palette import DARK_CLASSES, LIGHT_CLASSES, SHAPES

# Machado, Oliveira and Fernandes's matrices at full severity, on linear RGB.
SIGHT = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
CONES = np.array([[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]])
OKLAB = np.array([[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]])


@pytest.mark.parametrize("sight", SIGHT.values(), ids=SIGHT)
@pytest.mark.parametrize("colours", [LIGHT_CLASSES, DARK_CLASSES], ids=["light", "dark"])
def test_ten_colours_stay_three_noticeable_steps_apart(colours, sight):
    rgb = to_rgba_array(colours)[:, :3]
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    lab = np.cbrt((linear @ np.transpose(sight)).clip(0, 1) @ CONES.T) @ OKLAB.T
    assert np.linalg.norm(lab[:, None] - lab, axis=-1)[np.triu_indices(10, 1)].min() > 3 * 0.02


def test_ten_shapes_differ_and_weigh_about_the_same():
    assert len(set(SHAPES.values())) == 10
    for x, y in (np.transpose(shape) for shape in SHAPES.values() if shape):
        assert 0.7 < abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 / np.pi < 1.2
