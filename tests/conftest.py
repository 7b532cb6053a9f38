"""Settings and built sites that the whole suite shares."""

import os
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from typing import NamedTuple

import jax
import matplotlib
import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import jaxboundary as jb
from jaxboundary.build import main
from tests.site.authoring import Author
from tests.tables import HOSTILE, hostile_table

jax.config.update("jax_num_cpu_devices", 2)
matplotlib.use("agg")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=25, database=None,
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
settings.load_profile("seeded")


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Runs the command in this process, with a cache of the suite's own."""
    cache = tmp_path_factory.mktemp("cache")

    def run(*arguments):
        with (
            pytest.MonkeyPatch.context() as patch,
            redirect_stdout(StringIO()) as out,
            redirect_stderr(StringIO()) as err,
        ):
            patch.setattr("jaxboundary.site.command.cache_folder", lambda: cache)
            status = main(list(map(os.fspath, arguments)))
        return Result(status, out.getvalue(), err.getvalue())

    return run


@pytest.fixture
def author(build, tmp_path):
    """An empty folder for an article of one's own."""
    return Author(build, tmp_path / "mine")


@pytest.fixture(scope="session")
def site(build, tmp_path_factory):
    """The default site's folder."""
    out = tmp_path_factory.mktemp("default") / "course" / "week 1"
    result = build("--out", out)
    assert result.status == 0, result.err
    return out


@pytest.fixture(scope="session")
def own_site(build, tmp_path_factory):
    """A quick site on lopsided data whose every name is hostile. Its table lies beside it."""
    folder = tmp_path_factory.mktemp("own")
    table = folder / "private-patients.csv"
    table.write_text(hostile_table(), encoding="utf-8")
    result = build(
        "--out", folder / "site", "--quick", "--title", HOSTILE["title"], "--data", table,
        "--features", "2", "3", "--label", "4",
    )  # fmt: skip
    assert result.status == 0, result.err
    return folder / "site"


@pytest.fixture(scope="session")
def model():
    """A small model in real units, with words for labels and a test set."""
    x, y = jb.make_dataset(jax.random.key(0), "moons", 120)
    x, y = np.asarray(x, float) * (10, 2000) + (50, 1e5), np.where(y, "yes", "no")
    return jb.fit(x[:80], y[:80], hidden=(8,), test=(x[80:], y[80:]), frames=20)


@pytest.fixture
def compiles():
    """A list that grows by one name for each program that XLA compiles."""
    names = []

    def listen(event, _, **details):
        if event.endswith("backend_compile_duration"):
            names.append(details.get("fun_name"))

    jax.monitoring.register_event_duration_secs_listener(listen)
    yield names
    jax.monitoring.unregister_event_duration_listener(listen)
