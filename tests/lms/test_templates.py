"""Templates as people save them: only our cells change."""

import os
import time
from dataclasses import replace

import pytest

from autograde.lms import Mark, PlatformError, Sent, Student
from tests.lms import downloads as made
from tests.lms.downloads import MAKERS, Person
from tests.lms.looks import said

PEOPLE = [Person("101", "José", "Müller"), Person("102", "Bo", "Park")]
WITH_TEMPLATES = ["canvas", "moodle", "blackboard", "brightspace"]


def mark(platform, person=PEOPLE[0], **fields):
    origin = {"platform": platform, "participant": True, "folder": "f"}
    return Mark(Student(person.id_on(platform), person.name), origin, 17.5, **fields)


@pytest.fixture
def fill(tmp_path, send):
    def fill(platform, text, marks=None, **options):
        (tmp_path / "t.csv").write_bytes(text.encode())
        exported = send(platform, marks or [mark(platform)], tmp_path / "t.csv", **options)
        return exported.files[0].read_bytes().decode(), exported

    return fill


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("encoding", "start", "end"),
    [
        ("utf-8", "", "\n"),
        ("utf-8", "\ufeffWeek 1, marks\r\n\r\n", "\r\n"),
        ("utf-16-le", "\ufeff", "\r\n"),
        ("utf-16-be", "\ufeff", "\n\n"),
        ("cp1252", "", "\r"),
    ],
)
@pytest.mark.parametrize("platform", WITH_TEMPLATES)
def test_all_other_bytes_stay(platform, encoding, start, end, separator, tmp_path, send):
    path = tmp_path / "t.csv"
    MAKERS[platform][1](path, PEOPLE, encoding="utf-8", delimiter=separator, lineterminator=end)
    before = (start + path.read_bytes().decode()).encode(encoding)
    path.write_bytes(before)
    after = send(platform, [mark(platform)], path).files[0].read_bytes()
    assert after != before
    assert after.replace("17.5".encode(encoding), b"") == before


def test_a_german_worksheet_saved_by_a_spreadsheet(fill):
    text = (
        "ID;Vollständiger Name;Bewertung;Bestwertung;Feedback als Kommentar\r\n"
        'Teilnehmer/in101;José Müller;{};20,00;{}\r\n;;;;\r\nTeilnehmer/in102;Bo;3;20,00;"a\nb"'
    )
    after, _ = fill("moodle", text.format("", ""), [mark("moodle", comment='<b>"x"')])
    assert after == text.format("17,5", '"MLP 1: &lt;b&gt;""x"""')


def test_only_what_an_export_wrote_is_replaced(fill):
    text = (
        "Identifier,Grade,Maximum grade,Grade can be changed,Feedback comments\n"
        "Participant 1,{},20,Yes,{}\nParticipant 2,{},20,Yes,{}\nParticipant 3,{},20,Yes,{}\n"
        "Participant 4,,20,No,\n"
    )
    sent, people = Sent(), [Person(id, "A", "B") for id in "1234"]
    first = [replace(mark("moodle", person, comment="old"), total=9) for person in people]
    fill("moodle", text.format(*[""] * 6), first, sent=sent)
    marks = [mark("moodle", person, comment="new") for person in people]
    ours, added = "<p>MLP 1: old</p>", "MLP 1: old See me."
    platform = text.format("9.00", ours, 9, added, 7, ours)
    after, exported = fill("moodle", platform, marks, sent=sent)
    assert after == text.format(17.5, "MLP 1: new", 17.5, added, 7, ours)
    assert "replaces the template's 9" in said(exported, "1")
    assert "was kept" in said(exported, "2")
    assert "17.5 was not exported: the platform has 7" in said(exported, "3")
    assert "cannot be changed" in said(exported, "4")
    after, _ = fill("moodle", platform, marks, sent=sent, overwrite=True)
    assert after == text.format(*[17.5, "MLP 1: new"] * 3)


def test_a_grade_that_we_once_sent_is_theirs_after_a_later_one_has_arrived():
    sent = Sent()
    for total in (7, 8, 9):
        sent.add("ann", total)
    assert sent.recognises("ann", 8)  # 9 was exported, and not uploaded
    assert [sent.recognises(*at) for at in [("ann", 7), ("bob", 8), ("ann", 9)]] == [0, 0, 1]


@pytest.mark.parametrize("typed", ["7", "0", "B+", "see me"])
def test_whatever_someone_typed_stays(fill, typed):
    text = f"Student,ID,Section,MLP 1 (5)\nPoints Possible,,,20\nJosé Müller,101,A,{typed}\n"
    assert fill("canvas", text)[0] == text


@pytest.mark.parametrize("platform", ["canvas", "blackboard", "brightspace"])
def test_last_weeks_gradebook_would_undo_later_grades(platform, tmp_path, send):
    template = MAKERS[platform][1](tmp_path / "t.csv", PEOPLE)
    os.utime(template, (time.time() - 7 * 24 * 3600,) * 2)
    with pytest.raises(PlatformError, match="168 hours old.* Download it again"):
        send(platform, [mark(platform)], template)


def test_a_blackboard_comment_stays_text(tmp_path, send):
    template = made.blackboard_template(tmp_path / "t.csv", PEOPLE)
    marks = [mark("blackboard", comment="x")]
    exported = send("blackboard", marks, template, assignment="=A1", column="MLP 1")
    assert '"17.5","","","\'=A1: x","SMART_TEXT"' in exported.files[0].read_text("utf-8")


def test_an_excused_student_stays_excused(fill):
    text = "Student,ID,Section,MLP 1 (5)\nPoints Possible,,,20\nJosé Müller,101,A,EX\n"
    after, exported = fill("canvas", text)
    assert after == text
    assert "says EX" in said(exported, "101")


def test_a_lone_column_of_another_name_is_filled_only_if_it_is_named(fill):
    text = "Student,ID,Section,Midterm quiz (5)\nPoints Possible,,,20\nJosé Müller,101,A,{}\n"
    with pytest.raises(PlatformError, match="--column: 'Midterm quiz"):
        fill("canvas", text.format(""))
    assert fill("canvas", text.format(""), column="Midterm quiz")[0] == text.format(17.5)


def test_the_column_is_named_when_the_title_differs(fill):
    text = (
        "Student,ID,Section,HW 1 (5),HW 11 (6)\nPoints Possible,,,20,20\nJosé Müller,101,A,1,{}\n"
    )
    with pytest.raises(PlatformError, match=r"--column: 'HW 1 \(5\)', 'HW 11 \(6\)'"):
        fill("canvas", text.format(""))
    for column in ("hw 11", "HW 11 (6)"):
        assert fill("canvas", text.format(""), column=column)[0] == text.format(17.5)


@pytest.mark.parametrize("platform", WITH_TEMPLATES)
def test_another_maximum_is_refused_and_nothing_is_written(platform, tmp_path, send):
    template = MAKERS[platform][1](tmp_path / "t.csv", PEOPLE, maximum=100)
    with pytest.raises(PlatformError, match="out of 20 but .* out of 100"):
        send(platform, [mark(platform)], template)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("platform", "text", "cause"),
    [
        ("canvas", "", "no header row with 'ID', 'Section'"),
        ("canvas", "PK\x03\x04", "workbook"),
        ("canvas", 'Student,ID,Section,A (1)\n"Lee,1,,\n"Kim",2,,\n', "line 2: a quotation mark"),
        ("canvas", "Student,ID,Section,A (1)\nLee,1,A,17,5\n", "line 2 has more cells"),
        ("moodle", "Tunniste,Arvosana\nOsallistuja1,\n", "downloaded in English"),
        ("moodle", "Identifier,Grade,Scale\nParticipant 1,,Pass\n", "on a scale"),
        ("blackboard", "Username,MLP 1 [Total Pts: 20 Percentage] |1\n", "display a score"),
        ("brightspace", "Username,MLP 1 Points Grade\n", "needs the First Name"),
        ("sakai", "", "choose from canvas"),
    ],
)
def test_an_unusable_template_names_its_cause(platform, text, cause, fill):
    with pytest.raises(PlatformError, match=cause):
        fill(platform, text)


@pytest.mark.parametrize("platform", ["moodle", "blackboard", "brightspace"])
def test_without_a_template_there_is_a_table_of_totals(platform, send):
    exported = send(platform, [Mark(Student("007", "=1+1"), {}, 2 / 3)])
    assert exported.files[0].read_text("utf-8").splitlines()[1] == "007,'=1+1,,0.67,20,"
    assert "--template" in said(exported)
