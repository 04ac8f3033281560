import pandas as pd

from core.text.names import each_name, listed_names


def test_a_comma_in_a_name_does_not_split_it():
    cells = ["Sport, loisirs et jeunesse", "Sport", "sport,culture", "Gaj , Borek ,", "Gaj, Borek", ""]
    assert list(map(listed_names(cells).get, cells)) == [
        ["Sport, loisirs et jeunesse"],
        ["Sport"],
        ["sport", "culture"],
        ["Gaj", "Borek"],
        ["Gaj", "Borek"],
        [],
    ]
    assert each_name(pd.Series(cells)).index.tolist() == [0, 1, 2, 2, 3, 3, 4, 4]
