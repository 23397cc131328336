import pytest

from tests.engine.statistics import studies


@pytest.fixture(scope="session")
def mcf7(shared):
    return studies.mcf7(shared / "data")


@pytest.fixture(scope="session")
def mouse(shared):
    return studies.mouse(shared / "data")


@pytest.fixture(scope="session")
def omnipath(shared):
    return studies.omnipath(shared / "data")


@pytest.fixture(scope="session")
def collectri(shared):
    return studies.collectri(shared / "data")
