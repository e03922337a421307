import pytest

from tests.lessons.running import solved


@pytest.fixture
def seen(request):
    """The variables that the solved notebook of the module's LESSON leaves behind."""
    return solved(request.module.LESSON).values
