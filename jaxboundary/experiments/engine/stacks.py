"""The compiled program that trains a stack of problems at once."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import jax
import numpy as np
from jax import Array

from jaxboundary.core.activations import Activation, chosen_at_run_time
from jaxboundary.core.speed.hints import Program, compile_with_hints
from jaxboundary.core.training import Plan, Problem, Snapshots, snapshots
from jaxboundary.experiments.engine.padding import MOST_POINTS

SHARED = ("tanh", "relu")
"""The activations that share a program. Each further one would slow every compile."""


def without_activation(problem: Problem) -> tuple[Problem, np.int32 | None]:
    """The problem with its activation taken out as an index into `SHARED`, where that pays.

    It does for small networks on a CPU, whose time goes on compiling. A lone neuron has no use
    for its activation at all.
    """
    net, plain = problem.net, _with_activation(problem, SHARED[0])
    if not net.hidden:
        return plain, None
    small = len(net.hidden) == 1 and len(problem.data.y) <= MOST_POINTS
    if small and net.activation in SHARED and jax.default_backend() == "cpu":
        return plain, np.int32(SHARED.index(net.activation))
    return problem, None


@lru_cache(maxsize=64)
def stack_program(plan: Plan) -> Program:
    """`snapshots`, vmapped. Its results are indexed [frame, problem], as the scan writes them."""

    def train_stack(stack: Problem, gaps: Array, activation: Array | None) -> Snapshots:
        if activation is not None:
            stack = _with_activation(stack, chosen_at_run_time(SHARED, activation))
        one: Any = partial(snapshots, gaps=gaps, plan=plan)
        taken: Snapshots = jax.vmap(one, out_axes=1)(stack)
        return taken._replace(params=replace(taken.params, activation=SHARED[0]))

    return compile_with_hints(train_stack, plain_descent=plan.optimizer is None)


def _with_activation(problem: Problem, activation: Activation) -> Problem:
    return problem._replace(net=replace(problem.net, activation=activation))
