import io

import openpyxl
import pytest

from core.sources.files import read_campaigns


@pytest.fixture
def read(tmp_path):
    """Write a file and read it as the command line does. Gives the campaigns, and the notes as one text."""

    def read(content, name="list.csv", *, finished=False, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        campaigns, notes = read_campaigns([path], finished=finished, **options)
        return campaigns, "\n".join(notes)

    return read


@pytest.fixture
def projects(read):
    """As `read`, for a file of one campaign. Gives its columns as lists."""

    def projects(*arguments, **options):
        (campaign,), _notes = read(*arguments, **options)
        return campaign.projects.astype(object).where(campaign.projects.notna(), None).to_dict("list")

    return projects


@pytest.fixture
def xlsx():
    def xlsx(sheets, change=lambda book: None):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        change(book)
        buffer = io.BytesIO()
        book.save(buffer)
        return buffer.getvalue()

    return xlsx
