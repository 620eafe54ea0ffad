from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semisup_core.files.columns.dates import AmbiguousDatesError, read_dates

DAY = date(2024, 3, 25)


@pytest.mark.parametrize(
    "cell",
    [
        *[
            "2024-03-25",
            "2024/3/25 23:59",
            "2024-03-25T23:30:00.123-08:00",
            "25/03/2024",
            "3/25/24",
        ],
        *["03/25/2024 9:05 PM", "25.03.2024", "25.3.24", "25-Mar-24", "March 25th, 2024"],
        *["Monday, 25 March 2024 at 10:00 GMT", "Mon Mar 25 11:35:52 +0000 2024", "25. März 2024"],
        *["25 de marzo de 2024", "2024年3月25日", "20240325", "45376", "45376,5", "1711368000"],
        "1711368000000",
    ],
)
def test_a_day_however_it_is_written(cell):
    assert read_dates("Created", [cell, ""]) == [DAY, None]


@given(
    st.lists(st.dates(date(1970, 1, 1), date(2060, 1, 1)), max_size=5),
    st.sampled_from(
        ["%d/%m/%Y", "%m/%d/%Y", "%m-%d-%y %H:%M", "%d %b %Y", "%B %d, %Y", "%d.%m.%Y"]
    ),
)
def test_one_clear_cell_settles_the_order_for_all(days, form):
    days = [*days, DAY]
    assert read_dates("when", [day.strftime(form) for day in days]) == days


@pytest.mark.parametrize("others", [[], ["25/03/2024", "03/25/2024"]])
def test_an_open_order_is_asked_about(others):
    cells = ["03/04/2024", *others]
    with pytest.raises(AmbiguousDatesError, match="3 April 2024 or 4 March 2024"):
        read_dates("date", cells)
    assert read_dates("date", cells, True) == [date(2024, 4, 3), *[DAY] * len(others)]
    assert read_dates("date", cells, False) == [date(2024, 3, 4), *[DAY] * len(others)]


def test_months_and_gaps():
    cells = ["2024-03", "Mar 2024", "03/2024", "March 2024", "unknown"]
    assert read_dates("month", cells) == [*[date(2024, 3, 1)] * 4, None]


@pytest.mark.parametrize(
    "cells", [["45376"], ["1.2.10"], ["May", "June"], ["SKU 2024-11"], ["1999.5"], ["555-12-3456"]]
)
def test_other_values_are_no_dates(cells):
    assert read_dates("code", cells) is None
