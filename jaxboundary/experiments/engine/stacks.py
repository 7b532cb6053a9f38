"""Trains one stack of runs, from the jobs' arrays to finished Stacks."""

from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from operator import itemgetter
from threading import Event
from typing import Any

import jax
import numpy as np

from jaxboundary.core.grid import Lattice
from jaxboundary.core.network import Network
from jaxboundary.core.run import Run
from jaxboundary.core.speed.hints import Program, suits_one_kernel
from jaxboundary.core.training import Problem
from jaxboundary.experiments.engine import programs
from jaxboundary.experiments.engine.devices import Devices
from jaxboundary.experiments.engine.jobs import Job, Piece
from jaxboundary.experiments.engine.padding import unpad_units
from jaxboundary.experiments.engine.segments import CALL_WORK, PROBES, cut_schedule
from jaxboundary.experiments.outcomes import Verdicts, judge
from jaxboundary.experiments.stack import Stack, map_runs


@dataclass(frozen=True)
class StackTrainer:
    """Pieces of one shape and schedule. Once `stopped` is set, no further call begins."""

    pieces: list[Piece]
    size: int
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
        job, devices = self.job, self.devices
        nets, problems = self._gathered()
        placed = devices.put(problems)
        state = programs.starting(job.method, devices)((devices.put(nets), placed.knobs), None)
        trail = np.zeros((self.size, len(job.data.weight)), np.int32)
        carry = programs.Carry(state, devices.put((trail, trail)))  # type: ignore[arg-type]
        program = programs.training(job.method, devices, self._one_kernel)
        segments, taken = cut_schedule(job.trial.gaps, job, self.size // devices.size), []
        for gaps in segments.gaps:
            carry, snapshots = self._call(program, (carry, placed), (gaps, job.activation))
            taken.append(devices.get(snapshots))
        params, metrics = programs.unpack(np.concatenate(taken)[segments.frames], nets, problems)
        hopping = metrics.pop(programs.HOPS)[:, -1]
        steps: Any = np.cumsum(job.trial.gaps, dtype=np.int32)
        runs = Run(steps, params, metrics, None, None, job.trial.extent)
        return map_runs(
            lambda a: a[:, : -len(PROBES)], runs
        ), 0 if job.method.batch_size else hopping

    def _with_grids(self, runs: Run, lattice: Lattice) -> Run:
        devices, frames = self.devices, lattice.frames(last=len(runs.steps) - 1)
        program = programs.drawing(lattice, devices, self._one_kernel)
        work = self.size // devices.size * len(frames) * self.job.parameters * lattice.size**2
        grids = []
        for some in np.array_split(frames, min(np.ceil(work / CALL_WORK), len(frames))):
            flat = jax.tree.map(lambda a, at=some: a[:, at].reshape(-1, *a.shape[2:]), runs.params)
            drawn = devices.get(self._call(program, devices.put(flat), self.job.activation))
            grids.append(drawn.reshape(self.size, len(some), *drawn.shape[1:]))
        joined: Any = grids[0] if len(grids) == 1 else np.concatenate(grids, axis=1)
        return replace(runs, grids=joined, grid_steps=runs.steps[frames])

    def _gathered(self) -> tuple[Network, Problem]:
        """The pieces' arrays, end to end. Repeats fill a short stack, which spares a program."""

        def arrays(job: Job, lanes: range) -> Any:
            nets, knobs = jax.tree.map(lambda a: a[lanes.start : lanes.stop], (job.nets, job.knobs))
            data, test = jax.tree.map(lambda a: a[None].repeat(len(lanes), 0), (job.data, job.test))
            return nets, Problem(data, test, knobs)

        parts = [arrays(*piece) for piece in self.pieces]
        rows = np.arange(self.size) % sum(len(lanes) for _, lanes in self.pieces)
        nets, problems = jax.tree.map(lambda *leaves: np.concatenate(leaves)[rows], *parts)
        return nets, problems

    @property
    def _one_kernel(self) -> bool:
        return suits_one_kernel(self.job.nets, len(self.job.data.weight))

    def _call(self, program: Program, *arguments: Any) -> Any:
        if self.stopped.is_set():
            raise CancelledError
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
