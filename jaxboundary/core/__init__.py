"""The maths, as pure functions. Read network, loss, gradient, step and training, in that order.

Callers pass points as rows, (n, inputs), and `public` checks and turns them. From there on points
lie along the last axis, so a layer reads `W @ h + b` as it does on paper.
"""
