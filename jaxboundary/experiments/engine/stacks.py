"""Trains one stack of runs, from the jobs' arrays to finished Stacks."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from operator import itemgetter
from threading import Event, Lock
from typing import Any

import jax
import numpy as np

from jaxboundary.core.grid import Lattice
from jaxboundary.core.network import Network
from jaxboundary.core.run import Run
from jaxboundary.core.speed.hints import Hint, Program, choose_hint
from jaxboundary.core.step import State
from jaxboundary.core.training import Problem
from jaxboundary.experiments.engine import programs
from jaxboundary.experiments.engine.budgets import budget
from jaxboundary.experiments.engine.devices import Devices
from jaxboundary.experiments.engine.jobs import Job
from jaxboundary.experiments.engine.padding import unpad_units
from jaxboundary.experiments.engine.planning import Piece, Workload
from jaxboundary.experiments.engine.segments import Segments, cut_schedule
from jaxboundary.experiments.outcomes import Verdicts, judge, share_hopping
from jaxboundary.experiments.stack import Stack, map_runs


@dataclass(frozen=True)
class StackTrainer:
    """Pieces of one shape and schedule. Once `stopped` is set, no further call begins."""

    workload: Workload
    pieces: list[Piece]
    devices: Devices
    stopped: Event

    @property
    def job(self) -> Job:
        """Stands for them all."""
        return self.pieces[0].job

    def train(self) -> list[Stack]:
        """A Stack for each piece."""
        trial, kept = self.job.trial, jax.dtypes.canonicalize_dtype(float)
        with jax.enable_x64(self.job.data.x.dtype == np.float64):
            runs, hopping = self._snapshots()
            verdicts = judge(runs, hopping)
            if trial.final_only:
                runs = replace(map_runs(lambda a: a[:, [0, -1]], runs), steps=runs.steps[[0, -1],])
            elif trial.lattice:
                runs = self._with_grids(runs, trial.lattice)
        runs = map_runs(lambda array: array.astype(kept, copy=False), runs)
        stacks, first = [], 0
        for piece in self.pieces:
            own = slice(first, first := first + len(piece.lanes))
            stacks.append(_finish(piece, map_runs(itemgetter(own), runs), verdicts[own]))
        return stacks

    def _snapshots(self) -> tuple[Run, Any]:
        """Every snapshot, and the share of points that ends hopping in each run."""
        job, gathered = self.job, self._gathered()
        nets, problems = gathered
        segments = cut_schedule(job.trial.gaps, job, self.workload.size // self.devices.size)
        parts = [self._through(segments, *some) for some in self._few_at_a_time(gathered)]
        rows, trail = (np.concatenate(arrays, axis=1) for arrays in zip(*parts, strict=True))
        params, metrics = programs.unpack(rows, nets, problems)
        steps: Any = np.cumsum(job.trial.gaps, dtype=np.int32)
        hopping = 0 if job.method.batch_size else share_hopping(trail, problems.data)
        return Run(steps, params, metrics, None, None, job.trial.extent), hopping

    def _through(self, segments: Segments, nets: Network, problems: Problem) -> tuple[Any, Any]:
        """The packed snapshots of `size` runs, and their points' scores at the last three steps."""
        job, devices = self.job, self.devices
        fresh = np.zeros_like(problems.knobs.steps), (np.zeros_like(problems.data.y),) * 3
        nets, placed, (done, trail) = devices.put((nets, problems, fresh))
        memory = programs.starting(job.method, devices)((nets, placed.knobs), None)
        carry, taken = programs.Carry(State(nets, memory, done), trail), []  # type: ignore[arg-type]
        program = programs.training(job.method, devices, self._hint)
        for gaps in segments.gaps:
            carry, snapshots = self._call(
                self.workload.training, program, (carry, placed), (gaps, job.activation)
            )
            taken.append(devices.get(snapshots))
        return np.concatenate(taken)[segments.frames], devices.get(carry.trail)

    def _with_grids(self, runs: Run, lattice: Lattice) -> Run:
        job, devices, size = self.job, self.devices, self.workload.size
        frames = lattice.frames(last=len(runs.steps) - 1)
        nets = jax.tree.map(lambda a: a[:, frames].reshape(-1, *a.shape[2:]), runs.params)
        work = size // devices.size * job.parameters * lattice.size**2
        count = size * int(np.clip(budget().call_work / work, 1, len(frames)))
        total = len(nets.layers[0].w)
        program = programs.drawing(lattice, devices, self._hint)
        grids: Any = np.empty((total, *lattice.shape(nets.classes)), runs.loss.dtype)
        for first in [*range(0, total - count, count), total - count]:  # The last may overlap.
            some = slice(first, first + count)
            placed = devices.put(jax.tree.map(itemgetter(some), nets))
            drawn = self._call(self.workload.drawing, program, placed, job.activation)
            grids[some] = devices.get(drawn)
        grids = grids.reshape(-1, len(frames), *grids.shape[1:])
        return replace(runs, grids=grids, grid_steps=runs.steps[frames])

    def _few_at_a_time(self, gathered: tuple[Network, Problem]) -> Iterator[Any]:
        leaves, structure = jax.tree.flatten(gathered)
        parts = (leaf.reshape(-1, self.workload.size, *leaf.shape[1:]) for leaf in leaves)
        return (jax.tree.unflatten(structure, some) for some in zip(*parts, strict=True))

    def _gathered(self) -> tuple[Network, Problem]:
        """The pieces' arrays, end to end. Repeats fill the last call, which spares a program."""

        def arrays(job: Job, lanes: range) -> Any:
            nets, knobs = jax.tree.map(lambda a: a[lanes.start : lanes.stop], (job.nets, job.knobs))
            data, test = jax.tree.map(lambda a: a[None].repeat(len(lanes), 0), (job.data, job.test))
            return nets, Problem(data, test, knobs)

        parts = [arrays(*piece) for piece in self.pieces]
        count = sum(len(lanes) for _, lanes in self.pieces)
        rows = np.arange(count + -count % self.workload.size) % count
        nets, problems = jax.tree.map(lambda *leaves: np.concatenate(leaves)[rows], *parts)
        return nets, problems

    @property
    def _hint(self) -> Hint:
        return choose_hint(self.job.nets, len(self.job.data.weight))

    def _call(self, turn: Lock, program: Program, *arguments: Any) -> Any:
        if self.stopped.is_set():
            raise CancelledError
        with turn:
            return program(*arguments)


def _finish(piece: Piece, runs: Run, verdicts: Verdicts) -> Stack:
    trial, lanes = piece.job.trial, slice(piece.lanes.start, piece.lanes.stop)
    runs = replace(runs, params=unpad_units(runs.params, piece.job.starts), extent=trial.extent)
    if trial.metrics:
        data = trial.sample.scaled(trial.sample.points)
        own = jax.device_get(programs.measuring(runs.params, data, trial.metrics))
        runs = replace(runs, metrics=runs.metrics | own)
    varied = {name: values[lanes] for name, values in trial.varied.items()}
    last_grid = trial.lattice if trial.final_only else None
    return Stack(trial.sample, trial.settings, varied, runs, verdicts, last_grid)
