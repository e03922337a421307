from zoneinfo import ZoneInfo

import pytest

from autograde.lms import export, read_download


@pytest.fixture
def read(tmp_path):
    def read(path, zone="America/New_York", **options):
        return read_download(path, tmp_path / "scratch", zone=zone and ZoneInfo(zone), **options)

    return read


@pytest.fixture
def send(tmp_path):
    def send(platform, marks, template=None, **options):
        options = {"assignment": "MLP 1", "maximum": 20, "out": tmp_path / "out", **options}
        return export(platform, marks, template=template, **options)

    return send
