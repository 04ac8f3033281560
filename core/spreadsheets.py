"""Tables as files for a spreadsheet program, in which text stays text."""

import io
from collections.abc import Mapping

import pandas as pd

_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def to_csv(table: pd.DataFrame) -> bytes:
    """UTF-8 CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = table.select_dtypes(include=["object", "str"]).columns
    inert = {name: table[name].astype("str").str.replace(_FORMULA_START, r"'\1", regex=True) for name in text}
    return table.assign(**inert).to_csv(index=False, lineterminator="\n", float_format="%.12g").encode()


def to_xlsx(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as workbook:
        for name, table in sheets.items():
            sheet = workbook.book.add_worksheet(name)
            # By default, strings that look like formulas or links are written as such.
            sheet.add_write_handler(str, lambda to, *cell: to.write_string(*cell) if cell[2] else None)
            table.to_excel(workbook, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.autofit(420)
    return buffer.getvalue()
