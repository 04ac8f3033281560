import pytest

from core.intake.reading import read_export
from core.intake.saved import city_intakes
from core.intake.uploading import likely_years, save_export
from core.sources.opening import open_file
from core.sources.reading import Choices


@pytest.fixture
def read():
    return lambda text, name="ideas 2030.csv": read_export(open_file(name, text.encode()), Choices())


@pytest.fixture
def upload(read):
    """`upload(text)` saves an export, and returns the city's newest intake."""

    def save(text, city="Elmford"):
        export = read(text)
        return city_intakes(save_export(export, city, likely_years(export, city)))[-1]

    return save
