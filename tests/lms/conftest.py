from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from autograde.lms import export, read_download
from tests.lms.downloads import write_folder


@pytest.fixture
def read(tmp_path):
    def read(path, zone="America/New_York", **options):
        return read_download(path, tmp_path / "scratch", zone=zone and ZoneInfo(zone), **options)

    return read


@pytest.fixture
def send(tmp_path):
    def send(platform, marks, template=None, **options):
        options = {"assignment": "MLP 1", "maximum": 20, **options}
        made = export(platform, marks, template=template, **options)
        out = write_folder(tmp_path / "out", made.files)
        return SimpleNamespace(
            files=[out / name for name in made.files], problems=made.problems, steps=made.steps
        )

    return send
