"""Where stacks run: on threads over the cores, and sharded over JAX's devices."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, NamedTuple, ParamSpec, TypeVar

import jax
import numpy as np
from jax.experimental import multihost_utils
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from jaxboundary.core.speed.platform import on_cpu

P = ParamSpec("P")
T = TypeVar("T")

RUNS = "runs"
THREAD_SETTINGS = (
    jax.enable_x64,
    jax.default_device,
    jax.debug_nans,
    jax.debug_infs,
    jax.default_matmul_precision,
    jax.numpy_dtype_promotion,
    jax.log_compiles,
)


class Devices(NamedTuple):
    """The devices that share each stack. Without a mesh, JAX's default device has it all."""

    mesh: Mesh | None = None

    @property
    def size(self) -> int:
        """How many there are."""
        return self.mesh.size if self.mesh else 1

    @property
    def threads(self) -> int:
        """How many stacks may run at once. A small XLA program keeps just one core busy.

        Processes must launch their shared programs in one order, so they have one thread each.
        """
        if self.mesh and self.mesh.is_multi_process:
            return 1
        return (
            len(os.sched_getaffinity(0))
            if hasattr(os, "sched_getaffinity")
            else os.cpu_count() or 1
        )

    @property
    def cores(self) -> int:
        """How many calls truly run at once. An accelerator takes them in turn."""
        return self.threads if on_cpu() else 1

    def spread(self, function: Callable[..., T], out_axes: Any = 0) -> Callable[..., T]:
        """`function(stacked, shared)`, where each device takes its share of the leading axis.

        `out_axes` says where that axis is in the results, as for `vmap`.
        """
        if not self.mesh:
            return function
        taken = (PartitionSpec(RUNS), PartitionSpec())
        given = jax.tree.map(lambda axis: PartitionSpec(*[None] * axis, RUNS), out_axes)
        return jax.shard_map(
            function, mesh=self.mesh, in_specs=taken, out_specs=given, check_vma=False
        )

    def put(self, stacked: T) -> T:
        """Host arrays, of which each device gets its share. Every process holds them all."""
        if not self.mesh:
            return stacked
        sharding = NamedSharding(self.mesh, PartitionSpec(RUNS))
        placed: T = jax.tree.map(
            lambda a: jax.make_array_from_callback(a.shape, sharding, a.__getitem__), stacked
        )
        return placed

    def get(self, stacked: T) -> T:
        """The whole of each array on the host, in every process."""
        if self.mesh and self.mesh.is_multi_process:
            stacked = multihost_utils.process_allgather(stacked, tiled=True)
        fetched: T = jax.tree.map(np.asarray, stacked)
        return fetched


def choose_devices(runs: int) -> Devices:
    """All of JAX's devices, unless there is only one run or the caller has chosen a default."""
    if runs == 1 or jax.default_device.value is not None or jax.device_count() == 1:
        return Devices()
    return Devices(Mesh(np.array(jax.devices()), (RUNS,)))


def with_these_settings(function: Callable[P, T]) -> Callable[P, T]:
    """`function`, for another thread. JAX's context managers hold only in their own."""
    chosen: list[tuple[Any, Any]] = [(setting, setting.value) for setting in THREAD_SETTINGS]

    def elsewhere(*arguments: P.args, **options: P.kwargs) -> T:
        with ExitStack() as contexts:
            for setting, value in chosen:
                if setting.value != value:
                    contexts.enter_context(setting(value))
            return function(*arguments, **options)

    return elsewhere
