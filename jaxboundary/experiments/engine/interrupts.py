"""Keeps Ctrl-C from getting lost."""

import sys
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer, current_thread, main_thread


@contextmanager
def repeating_lost_interrupts() -> Iterator[None]:
    """Python drops what is raised while it collects garbage, and JAX runs code at each collection.

    A KeyboardInterrupt that is dropped so comes again a moment later.
    """
    if current_thread() is not main_thread():  # Only that one gets signals.
        yield
        return
    report = sys.unraisablehook

    def repeat(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is KeyboardInterrupt:
            Timer(0.05, interrupt_main).start()
        else:
            report(dropped)

    sys.unraisablehook = repeat
    try:
        yield
    finally:
        sys.unraisablehook = report
