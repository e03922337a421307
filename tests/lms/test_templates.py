"""Templates as people save them: only our cells change."""

import pytest

from autograde.lms import Mark, PlatformError, Student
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


def test_moodle_comments_and_locks(fill):
    text = (
        "Identifier,Grade,Maximum grade,Grade can be changed,Feedback comments\n"
        "Participant 1,{},20,Yes,See me\nParticipant 2,{},20,Yes,MLP 1: {}\nParticipant 3,,20,No,\n"
    )
    marks = [mark("moodle", Person(id, "A", "B"), comment="new") for id in "123"]
    after, exported = fill("moodle", text.format("", 9, "old"), marks)
    assert after == text.format(17.5, 17.5, "new")
    assert "was kept" in said(exported, "1")
    assert "replaces the template's 9" in said(exported, "2")
    assert "cannot be changed" in said(exported, "3")


def test_a_blackboard_comment_stays_text(tmp_path, send):
    template = made.blackboard_template(tmp_path / "t.csv", PEOPLE)
    exported = send("blackboard", [mark("blackboard", comment="x")], template, assignment="=A1")
    assert '"17.5","","","\'=A1: x","SMART_TEXT"' in exported.files[0].read_text("utf-8")


def test_an_excused_student_stays_excused(fill):
    text = "Student,ID,Section,MLP 1 (5)\nPoints Possible,,,20\nJosé Müller,101,A,EX\n"
    after, exported = fill("canvas", text)
    assert after == text
    assert "says EX" in said(exported, "101")


def test_a_lone_column_of_another_name_is_filled_only_if_it_is_empty(fill):
    text = "Student,ID,Section,Quiz (5)\nPoints Possible,,,20\nJosé Müller,101,A,{}\n"
    assert fill("canvas", text.format(""))[0] == text.format(17.5)
    with pytest.raises(PlatformError, match="--column"):
        fill("canvas", text.format(4))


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


def test_the_template_is_never_overwritten(tmp_path, send):
    template = made.canvas_template(tmp_path / "MLP 1-grades.csv", PEOPLE)
    with pytest.raises(PlatformError, match="overwrite its template"):
        send("canvas", [mark("canvas")], template, out=tmp_path)


@pytest.mark.parametrize("platform", ["moodle", "blackboard", "brightspace"])
def test_without_a_template_there_is_a_table_of_totals(platform, send):
    exported = send(platform, [Mark(Student("007", "=1+1"), {}, 2 / 3)])
    assert exported.files[0].read_text("utf-8").splitlines()[1] == "007,'=1+1,,0.67,20,"
    assert "--template" in said(exported)
