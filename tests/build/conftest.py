import pytest

from tests.course.staff import autograde, new_course

GROUPS = """
[assignments.foundations]
lessons = ["01", "02", "03", "04"]
[assignments.training]
lessons = ["05", "06"]
[assignments.deep]
lessons = ["07", "08", "09"]
"""


def _released(folder, settings=None):
    course = new_course(folder, settings, whole=True)
    autograde("release", "--course", course)
    return course


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """Released, with an assignment for each lesson."""
    return _released(tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="session")
def grouped(tmp_path_factory):
    return _released(tmp_path_factory.mktemp("grouped"), GROUPS)
