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
    origin = {"platform": platform, "participant": True, "folder": "f", "name": "", "number": ""}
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
        ("canvas", "PK\x03\x04", "no sound .xlsx"),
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


CANVAS = "Student,ID,SIS User ID,Section,MLP 1 (5)\nPoints Possible,,,,{}\n"


def from_a_folder(**totals):
    return [Mark(Student(id.strip("_")), {"platform": "folder"}, t) for id, t in totals.items()]


@pytest.mark.parametrize("saved", ["1001.0", "1001.00", '"1001,0"', '"1,001"', "1.001E+03"])
def test_ids_that_a_spreadsheet_took_for_numbers(fill, saved):
    text = CANVAS.format(20) + "Ann,{},{},A,{}\nBo,{},,A,\n"
    mended = saved.replace(saved.strip('"'), "1001")
    canvas = [Mark(Student("1001"), {"platform": "canvas"}, 9)]
    after, _ = fill("canvas", text.format(saved, "", "", "1002.0"), canvas)
    assert after == text.format(mended, "", 9, "1002")
    after, _ = fill("canvas", text.format(5, saved, "", 6), from_a_folder(_001001=9))
    assert after == text.format(5, mended.replace("1001", "001001"), 9, 6)


def test_lost_zeros_never_take_a_mark_to_another_student(fill):
    kept = CANVAS.format(20) + "Ann,5,7,A,\nBo,6,008,A,\n"
    assert fill("canvas", kept, from_a_folder(_007=9))[0] == kept
    lost = CANVAS.format(20) + "Ann,5,7,A,\nBo,6,7,A,\n"
    after, exported = fill("canvas", lost, from_a_folder(_007=9, _7=3))
    assert after == lost
    assert "ambiguous" in said(exported, "007")


def test_ids_that_were_rounded_are_named_as_the_cause(fill):
    text = CANVAS.format(20) + "Ann,5,1.23457E+11,A,\n"
    after, exported = fill("canvas", text, from_a_folder(_123457000000=9))
    assert after == text
    assert "rounded its ids" in said(exported, "123457000000")


def test_repositories_of_any_slug_match_their_logins(fill):
    text = CANVAS.format(20) + "Ann,5,alice,A,{}\nBo,6,bo-b,A,{}\n"
    marks = from_a_folder(**{"week-3-alice": 9, "week-3-bo-b": 3})
    assert fill("canvas", text.format("", ""), marks)[0] == text.format(9, 3)


@pytest.mark.parametrize("maximum", ['"1,500.00"', '"1.500,00"', '"1,500"', "1.500"])
def test_a_maximum_in_the_thousands(fill, maximum):
    text = CANVAS.format(maximum) + "Ann,101,,A,{}\n"
    marks = [replace(mark("canvas"), total=1200)]
    assert fill("canvas", text.format(""), marks, maximum=1500)[0] == text.format(1200)


@pytest.mark.parametrize("platform", WITH_TEMPLATES)
def test_marks_are_scaled_on_request(platform, tmp_path, send):
    template = MAKERS[platform][1](tmp_path / "t.csv", PEOPLE, maximum=100)
    exported = send(platform, [mark(platform)], template, scale=True)
    assert made.exported_totals(platform, exported.files[0]) == {"101": 87.5, "102": None}
    with pytest.raises(PlatformError, match="--scale needs"):
        send(platform, [mark(platform)], scale=True)


@pytest.mark.parametrize("platform", WITH_TEMPLATES)
def test_extra_credit_is_exported(platform, tmp_path, send):
    template = MAKERS[platform][1](tmp_path / "t.csv", PEOPLE)
    exported = send(platform, [replace(mark(platform), total=21, extra=2)], template)
    most = 20 if platform == "moodle" else 21  # Moodle skips a row that is over its maximum
    assert made.exported_totals(platform, exported.files[0])["101"] == most
    assert ("extra credit" in said(exported, "101")) == (platform in ("moodle", "brightspace"))


def test_moodle_gets_a_date_that_it_can_read_and_steps_in_order(fill, tmp_path):
    text = (
        "Identificador;Nota;Nota máxima;Última modificação (nota)\nParticipante 101;{};20,00;{}\n"
    )
    (tmp_path / "page.html").write_bytes(b"")
    marks = [mark("moodle", page=tmp_path / "page.html")]
    after, exported = fill("moodle", text.format("", "segunda-feira, 14 set. 2026, 21:51"), marks)
    assert after == text.format("17,5", "2026-09-14 21:51")
    first, second = exported.steps
    assert "MLP 1-grades.csv" in first and "separator to ';'" in first
    assert second.startswith("Only then") and "MLP 1-feedback.zip" in second
