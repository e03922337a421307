"""Ids, numbers, times and cells."""

from datetime import datetime
from pathlib import PureWindowsPath
from urllib.parse import unquote

import pytest

from autograde.lms import folder_name, folder_names
from autograde.lms.cells import as_text, from_text, parse_number
from autograde.lms.times import parse_time


@pytest.mark.parametrize("id", ["007", "Mara Quill", "a.b+c@x.edu", "王小明", "प्रिया", "connor"])
def test_an_ordinary_id_is_its_own_folder(id):
    assert folder_name(id) == id


@pytest.mark.parametrize(
    "id",
    [".", "..", "../a", "a\\b", "C:", "nul", "COM1.x", "a.", "a ", "%2E", "a*", "\0", "e\u0301"],
)
def test_any_other_id_is_escaped_reversibly(id):
    name = folder_name(id)
    assert unquote(name) == id != name
    assert PureWindowsPath(name).name == name == name.strip(". ")
    assert not PureWindowsPath(name).is_reserved()


def test_long_ids_stay_apart():
    names = {folder_name("王" * 200 + end) for end in "ab"}
    assert [len(name.encode()) <= 120 for name in names] == [True, True]


def test_ids_that_differ_in_case_get_folders_that_last():
    folders = folder_names(["Ann", "ann", "ANN"], known=folder_names(["ann"]))
    assert folders["ann"] == "ann"
    assert len({name.lower() for name in folders.values()}) == 3


@pytest.mark.parametrize("text", ["=1", "+1", "-a", "@a", " =1", "\t1", "'=1"])
def test_a_formula_stays_text_and_comes_back(text):
    assert as_text(text) == "'" + text
    assert from_text(as_text(text)) == text


def test_numbers():
    assert [parse_number(c) for c in ("1.400E+01", "5E-01", "１．５")] == [14, 0.5, 1.5]
    assert [parse_number(c) for c in ("17,5", " 17.50 ", "", "0", "0,125")] == [
        17.5,
        17.5,
        None,
        0,
        0.125,
    ]
    for cell in ("nan", "1e999", "1,234", "1.2.3", "EX"):
        with pytest.raises(ValueError, match=cell):
            parse_number(cell)


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday, March 17, 2026, 9:05\u202fPM",
        "Tuesday, 17 March 2026 21:05:00 o'clock GMT",
        "Dienstag, 17. März 2026, 21:05",
        "mardi 17 mars 2026, 21:05",
        "martes, 17 de marzo de 2026, 9:05 p. m.",
        "terça-feira, 17 mar. 2026, 21:05",
        "2026-03-17T21:05:00",
        "17.03.2026 21:05",
        "3/17/26 21:05",
        "17/03/2026 21:05",
    ],
)
def test_times(text):
    assert parse_time(text) == datetime(2026, 3, 17, 21, 5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("3/2/2026 21:05", "either way"), ("-", "no time"), ("2 maaliskuu 2026 9:05", "language")],
)
def test_a_doubtful_time_is_not_guessed(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_time(text)
