import pytest

import jaxboundary as jb


@pytest.fixture
def read(tmp_path):
    def read(content, **choices):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return jb.read_points(path, **choices)

    return read
