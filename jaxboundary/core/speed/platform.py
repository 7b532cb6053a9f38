"""Which kind of device is at work. What is fast on a CPU is slow on an accelerator."""

import jax


def on_cpu() -> bool:
    """Whether new programs run on a CPU, which `jax.default_device` may have chosen."""
    chosen = jax.default_device.value or jax.default_backend()
    return getattr(chosen, "platform", chosen) == "cpu"
