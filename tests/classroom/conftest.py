import shutil

import pytest

from phmlib.classroom.course import Course
from tests.helpers import small_course


@pytest.fixture(scope="session")
def untouched_course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("untouched") / "course")


@pytest.fixture
def course(untouched_course, tmp_path):
    """A copy, because making a gradebook takes seconds."""
    return Course.find(shutil.copytree(untouched_course.root, tmp_path / "my course"))
