import pandas as pd


def rounded(table: pd.DataFrame) -> pd.DataFrame:
    """Fine enough that rounding makes no ties."""
    return table.round({"predicted_votes": 2, "low": 1, "high": 1, "funded_probability": 3})
