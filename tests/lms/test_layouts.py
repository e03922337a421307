"""Whose files are whose, in each layout."""

import unicodedata
from dataclasses import replace
from datetime import datetime, timezone

import pytest

from autograde.lms import PlatformError, Student
from tests.lms import downloads as made
from tests.lms.downloads import Person, write_folder, write_zip, zipped
from tests.lms.looks import attempts, contents, notes

MARA = Person("101", "Mara", "Quill", {"a.ipynb": b"old a", "b.ipynb": b"old b"})
LESSONS = ("01_perceptron", "07_batch_norm")


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=timezone.utc)


def test_a_single_file(tmp_path, read):
    path = write_folder(tmp_path, {"s.001.py": b"x"}) / "s.001.py"
    assert contents(read(path)) == {"s.001": {"s.001.py": b"x"}}


@pytest.mark.parametrize("form", ["folder", "zip", "wrapped zip"])
def test_a_mixed_folder_with_litter(form, tmp_path, read):
    junk = [".ipynb_checkpoints/a-checkpoint.ipynb", ".git/HEAD", "._a.ipynb", "env/pyvenv.cfg"]
    junk += ["env/bin/run.py", "env/lib/x.py", "autograde/lab/x.py", "x/solutions/linear.py"]
    files = {f"ann/{name}": b"junk" for name in junk} | {
        "ann/deep/er/a.ipynb": b"1",
        "ann/env/b.ipynb": b"2",
        "ann/solutions/c.ipynb": b"3",
        "007.ipynb": b"4",
        "007/notes.pdf": b"5",
        "cy.zip": zipped({"a.ipynb": b"6", "__MACOSX/._a.ipynb": b"", "solutions/x.py": b""}),
        "di.pdf": b"7",
        "ed/.DS_Store": b"",
        "roster.csv": b"",
        "__MACOSX/ann/._a.ipynb": b"",
    }
    if form == "folder":
        download = read(write_folder(tmp_path / "d", files))
    else:
        prefix = "week 1/" * (form == "wrapped zip")
        download = read(write_zip(tmp_path / "d.zip", {prefix + n: c for n, c in files.items()}))
    assert contents(download) == {
        "007": {"007.ipynb": b"4", "notes.pdf": b"5"},
        "ann": {"deep/er/a.ipynb": b"1", "env/b.ipynb": b"2", "solutions/c.ipynb": b"3"},
        "cy": {"a.ipynb": b"6"},
        "di": {"di.pdf": b"7"},
        "ed": {},
    }
    assert [item.name for item in download.unplaced] == ["roster.csv"]
    assert list(notes(download)) == ["ed"]


@pytest.mark.parametrize(
    ("names", "in_folder", "in_zip"),
    [
        ("ann/hw.ipynb", "ann", "ann"),
        ("ann/01_perceptron.ipynb ann/07_batch_norm.ipynb", "ann", "ann"),
        ("x/ann.ipynb x/bo.ipynb", "x", "ann bo"),
        ("x/ann/hw.ipynb", "x", "ann"),
        ("x/ann/hw.ipynb x/bo/hw.ipynb", "ann bo", "ann bo"),
        ("submissions/ann.ipynb", "ann", "ann"),
        ("01_perceptron.ipynb autograde/x.py", "01_perceptron", "d"),
        ("07_batch_norm_a.py 07_batch_norm_b.py", *["07_batch_norm_a 07_batch_norm_b"] * 2),
        ("hw_1_2_ann.py hw_1_2_bo.py", *["hw_1_2_ann hw_1_2_bo"] * 2),
        ("ann_2026_1_hw.py bo_2026_2_hw.py", *["ann_2026_1_hw bo_2026_2_hw"] * 2),
        ("a_1_2_hw.py bo.py cy.py", *["a_1_2_hw bo cy"] * 2),
        ("hw-1-submissions/hw-1-ann-b/a.py hw-1-submissions/hw-1-cy/a.py", *["ann-b cy"] * 2),
    ],
)
def test_who_the_students_are(names, in_folder, in_zip, tmp_path, read):
    files = dict.fromkeys(names.split(), b"")
    for path, expected in (
        (write_folder(tmp_path / "d", files), in_folder),
        (write_zip(tmp_path / "d.zip", files), in_zip),
    ):
        assert list(contents(read(path, lessons=LESSONS))) == expected.split()


@pytest.mark.parametrize(
    ("encoding", "name"), [("utf-8", "王 Иван"), ("cp850", "Søren José"), ("cp866", "Иванов Пётр")]
)
def test_names_in_a_zip_without_the_utf8_flag(encoding, name, tmp_path, read):
    raw = name.encode(encoding)
    data = zipped({"Q" * len(raw) + "\\hw.ipynb": b"1"}).replace(b"Q" * len(raw), raw)
    download = read(write_folder(tmp_path, {"d.zip": data}) / "d.zip")
    assert contents(download) == {name: {"hw.ipynb": b"1"}}
    assert bool(download.notes) == (encoding != "utf-8")


def test_a_macs_decomposed_names_are_the_same_student(tmp_path, read):
    files = {unicodedata.normalize("NFD", "José/a.py"): b"", "José/b.py": b"", "bo.py": b""}
    assert list(contents(read(write_zip(tmp_path / "d.zip", files)))) == ["José", "bo"]


def test_ids_that_differ_in_case_stay_apart(tmp_path, read):
    download = read(write_zip(tmp_path / "d.zip", {"Ann/a.py": b"1", "ann/a.py": b"2"}))
    assert contents(download) == {"Ann": {"a.py": b"1"}, "ann": {"a.py": b"2"}}
    assert "differ only in case" in download.notes[0]


def test_canvas_names(tmp_path, read):
    names = ["li_wei2_late_1_1000_hw-1.ipynb", "li_wei2_late_1_999_hw.ipynb", "bo_2_text.html"]
    names += [
        "LATE_anon_x7Kq2_5_a.ipynb",
        "anon_12345_6_a.ipynb",
        "cy_3_7_x_LATE_4_5_y.py",
        "a.txt",
    ]
    download = read(write_zip(tmp_path / "d.zip", dict.fromkeys(names, b"")))
    assert [
        (h.students[0].id, h.late_flag, [f.name for f in h.files]) for h in download.hand_ins
    ] == [
        ("1", True, ["hw.ipynb", "hw-1.ipynb"]),
        ("2", False, ["text.html"]),
        ("3", False, ["x_LATE_4_5_y.py"]),
        ("anon_12345", False, ["a.ipynb"]),
        ("anon_x7Kq2", True, ["a.ipynb"]),
    ]
    assert [item.name for item in download.unplaced] == ["a.txt"]


@pytest.mark.parametrize("layout", ["/", "_/", "_"])
def test_moodle_layouts(layout, tmp_path, read):
    assert contents(read(made.moodle_zip(tmp_path / "d.zip", [MARA], layout))) == {
        "101": MARA.files
    }


def test_another_assignments_worksheet_is_refused(tmp_path, read):
    roster = made.moodle_template(tmp_path / "t.csv", [replace(MARA, id="9")])
    with pytest.raises(PlatformError, match="t.csv lists none of its students"):
        read(made.moodle_zip(tmp_path / "d.zip", [MARA]), roster=roster)


def test_blackboard_gives_each_attempt_oldest_first(tmp_path, read):
    second = replace(MARA, files={"a b.ipynb": b"new"}, when=datetime(2026, 3, 3, 0, 30))
    third = replace(MARA, files={"a.pdf": b""}, when=datetime(2026, 3, 9))
    download = read(made.blackboard_zip(tmp_path / "d.zip", [third, second, MARA]))
    assert list(contents(download)) == ["u_101"]
    assert attempts(download) == [
        (utc("2026-03-03 02:05"), MARA.files),
        (utc("2026-03-03 05:30"), second.files),
        (None, third.files),  # its receipt says EST, a day after the clocks changed
    ]


@pytest.mark.parametrize(("zone", "expected"), [("GMT", utc("2026-03-02 21:05")), ("PST", None)])
def test_a_receipts_zone_is_not_overruled(zone, expected, tmp_path, read):
    [hand_in] = read(made.blackboard_zip(tmp_path / "d.zip", [MARA], zone=zone)).hand_ins
    assert (hand_in.submitted, bool(hand_in.notes)) == (expected, expected is None)


def test_blackboard_without_receipts(tmp_path, read):
    names = [f"MLP_1_{user}_attempt_2026-03-02-21-05-44_a.py" for user in ("ann_b", "al.c")]
    download = read(write_zip(tmp_path / "d.zip", dict.fromkeys(names, b"")))
    assert list(notes(download)) == ["al.c", "ann_b"]


def test_brightspace_takes_each_file_from_its_last_upload(tmp_path, read):
    second = replace(MARA, files={"a.ipynb": b"new a"}, when=datetime(2026, 3, 10, 0, 7))
    third = replace(MARA, files={"c.pdf": b""}, when=datetime(2026, 4, 1, 12, 0))
    download = read(made.brightspace_zip(tmp_path / "d.zip", [third, second, MARA]))
    files = [("b.ipynb", b"old b"), ("a.ipynb", b"new a"), ("c.pdf", b"")]
    assert list(contents(download)["101"].items()) == files
    assert attempts(download) == [
        (utc("2026-03-03 02:05"), MARA.files),
        (utc("2026-03-10 04:07"), dict(files[:2])),
        (utc("2026-03-10 04:07"), dict(files)),  # a PDF makes the notebooks no later
    ]
    assert notes(download) == {"101": "Kept from an earlier upload: b.ipynb."}


def test_brightspace_without_folders(tmp_path, read):
    name = "1-2 - Ann - Lee - 2 March, 2026 2105 - hw - Mar 2, 2026 905 PM.ipynb"
    [hand_in] = read(write_zip(tmp_path / "d.zip", {name: b""})).hand_ins
    assert (hand_in.students[0].name, hand_in.submitted) == ("Ann - Lee", utc("2026-03-03 02:05"))
    assert hand_in.files[0].name == "hw - Mar 2, 2026 905 PM.ipynb"


def test_gradescope_submitters(tmp_path, read):
    metadata = """
s1:
  :submitters: [{":name": !binary Sm9zw6k=, ":sid": 0017}]
  :created_at: 2026-03-01 10:00:00 -05:00
s2: {":submitters": [{":sid": 0017}], ":created_at": 2026-03-01 14:00:00.5 Z}
s3: {":submitters": [{":sid": "1", ":email": a@x}]}
s4: {":submitters": [{":sid": "1", ":email": b@x}]}
s5: {":submitters": []}
s7: {":submitters": [{":sid": 0017}], ":created_at": 2026-03-01 15:00:00 Z}
"""
    files = {f"s{n}/a.py": b"%d" % n for n in range(1, 8)}
    download = read(write_zip(tmp_path / "d.zip", files | {"submission_metadata.yml": metadata}))
    assert contents(download) == {
        "0017": {"a.py": b"1"},
        "a@x": {"a.py": b"3"},
        "b@x": {"a.py": b"4"},
    }
    assert attempts(download)[:2] == [
        (utc("2026-03-01 14:00"), {"a.py": b"2"}),
        (utc("2026-03-01 15:00"), {"a.py": b"1"}),
    ]
    assert download.hand_ins[1].students[0].name == "José"
    assert sorted(item.name for item in download.unplaced) == ["s5", "s6", "s7"]


@pytest.mark.parametrize("metadata", ["", "a: [", "- 1", "a: 1", "a: {':submitters': 3}"])
def test_damaged_gradescope_metadata(metadata, tmp_path, read):
    with pytest.raises(PlatformError, match=r"^[^\n]*submission_metadata.yml is damaged[^\n]*$"):
        read(write_zip(tmp_path / "d.zip", {"submission_metadata.yml": metadata}))


def test_nbgrader_has_a_hand_in_for_each_assignment(tmp_path, read):
    course = write_folder(tmp_path / "course", {"nbgrader_config.py": b"", "source/a/a.ipynb": b""})
    for assignment in ("one", "two"):
        submitted = made.nbgrader_folder(course, [MARA], assignment)
    for path in (submitted, course):
        download = read(path)
        assert [h.origin["assignment"] for h in download.hand_ins] == ["one", "two"]
        assert (download.platform, contents(download)) == ("nbgrader", {"101": MARA.files})


@pytest.mark.parametrize(
    "stamp",
    [
        "12:00:00.000000 UTC",
        "12:00:00",
        "14:00:00 +0200",
        "06:00:00 America/Chicago",
        "noon",
        "12:00 Mars",
    ],
)
def test_nbgrader_timestamps(stamp, tmp_path, read):
    files = {"ann/one/a.ipynb": b"", "ann/one/timestamp.txt": f"2026-03-02 {stamp}\n".encode()}
    [hand_in] = read(write_folder(tmp_path / "d", files)).hand_ins
    expected = None if stamp in ("noon", "12:00 Mars") else utc("2026-03-02 12:00")
    assert (hand_in.submitted, bool(hand_in.notes)) == (expected, expected is None)


def ids_and_files(download):
    return {id: sorted(files) for id, files in contents(download).items()}


@pytest.mark.parametrize(
    "expected",
    [
        {"team_1_4401_90001_hw.ipynb": ("4401", "hw.ipynb")},
        {"a_1_4401_90001_hw.py": ("4401", "hw.py"), "b_1_4402_90002_hw.py": ("4402", "hw.py")},
        {"team_12_LATE_4401_90001_2_hw.py": ("4401", "2_hw.py")},
        {"team_1_4401_90001_02_linear_layer.ipynb": ("4401", "02_linear_layer.ipynb")},
        {"7_4401_90001_hw.py": ("4401", "hw.py"), "team_1_4402_text.html": ("4402", "text.html")},
        {"lee_4401_90001_2_hw.py": ("4401", "2_hw.py"), "ng_7_90002_02_a.py": ("7", "02_a.py")},
        {"lee_440112_9000001_20261234_hw.py": ("440112", "20261234_hw.py")},
        {
            "lee_4401_90001_20261234_hw.py": ("4401", "20261234_hw.py"),
            "team_2026_4402_90002_hw.py": ("4402", "hw.py"),
            "ng_4403_90003_hw.py": ("4403", "hw.py"),
        },
    ],
)
def test_canvas_names_that_end_in_a_number_and_files_that_begin_with_one(expected, tmp_path, read):
    download = read(write_zip(tmp_path / "d.zip", dict.fromkeys(expected, b"")))
    assert download.platform == "canvas"
    assert ids_and_files(download) == {id: [file] for id, file in expected.values()}


def test_a_canvas_name_with_two_readings_needs_the_gradebook(tmp_path, read):
    path = write_zip(tmp_path / "d.zip", {"team_2026_4401_90001_hw.py": b""})
    with pytest.raises(PlatformError, match="user 2026 or 4401: give Canvas's gradebook"):
        read(path)
    for id, file in [("4401", "hw.py"), ("2026", "90001_hw.py")]:
        roster = made.canvas_template(tmp_path / "t.csv", [replace(MARA, id=id)])
        assert ids_and_files(read(path, roster=roster)) == {id: [file]}


@pytest.mark.parametrize(
    "form",
    [
        "101-55 - Ann Lee- {} - hw.ipynb",
        "101-55 - Ann Lee - {}.ipynb",
        "101-55 - Ann Lee- {}/hw.ipynb",
    ],
)
def test_brightspace_resubmissions_are_one_student(form, tmp_path, read):
    files = {form.format("Oct 5, 2026 304 PM"): b"new", form.format("Aug 29, 2026 208 PM"): b"old"}
    download = read(write_zip(tmp_path / "d.zip", files))
    assert {h.students for h in download.hand_ins} == {(Student("101", "Ann Lee"),)}
    assert [(time, *files.values()) for time, files in attempts(download)] == [
        (utc("2026-08-29 18:08"), b"old"),
        (utc("2026-10-05 19:04"), b"new"),
    ]


def test_blackboard_in_french(tmp_path, read):
    files = {}
    for stamp, day in [("2026-10-04-10-00-00", "dimanche 4"), ("2026-10-05-10-00-00", "lundi 5")]:
        receipt = f"Nom : Ann Lee (alee)\nTravail : TP 1\nDate : {day} octobre 2026 15 h 04 CEST\n"
        files |= {f"TP 1_alee_Tentative_{stamp}.txt": receipt}
        files |= {f"TP 1_alee_Tentative_{stamp}_hw.ipynb": day}
    download = read(write_zip(tmp_path / "d.zip", files), zone="Europe/Paris")
    assert contents(download) == {"alee": {"hw.ipynb": b"lundi 5"}}
    assert [h.submitted for h in download.hand_ins] == [utc(f"2026-10-0{d} 13:04") for d in "45"]


@pytest.mark.parametrize("wrapper", ["", "week 1/"])
@pytest.mark.parametrize(
    ("platform", "names"),
    [
        ("Brightspace", ["101-55 - Ann Lee - 05.10.26/a.py", "102-55 - Bo Ng - 06.10.26/a.py"]),
        ("Brightspace", ["1-5 - A B - Oct 5, 2026 304 PM/a.py", "1-5 - A B - 6 Oct/a.py"]),
        ("Blackboard", ["HW_alee_2026-10-05-10-00-00_a.py"]),
        ("Moodle", ["Ann Lee_7_assignsubmission/a.py", "Bo_8_assignsubmission/a.py"]),
        ("Canvas", ["Lee-Ann_4401_90001_a.py", "Ng-Bo_4402_90002_a.py"]),
        ("Gradescope", ["submission_5510001/a.py", "submission_5510002/a.py"]),
        ("nbgrader's exchange", ["ann+hw+2026-10-05 10:00:00 UTC/a.py", "bo+hw+2026-10-05/a.py"]),
    ],
)
def test_what_looks_like_a_platforms_is_never_a_plain_folder(
    platform, names, wrapper, tmp_path, read
):
    with pytest.raises(PlatformError, match=f"looks like a download from {platform}"):
        read(write_zip(tmp_path / "d.zip", {wrapper + name: b"" for name in names}))


def test_brightspace_uploads_that_cannot_be_put_in_order_are_refused(tmp_path, read):
    files = {f"1-5 - A B - {day} Smarch 2026 304 PM/a.py": b"" for day in (9, 10)}
    with pytest.raises(PlatformError, match="last upload is not known"):
        read(write_zip(tmp_path / "d.zip", files))


@pytest.mark.parametrize(
    ("folder", "names", "ids"),
    [
        ("d", "07-batch-norm-alice 07-batch-norm-bo-b", "alice bo-b"),
        ("d", "07-batch-norm-alice", "alice"),
        ("week-3", "week-3-alice week-3-bo", "alice bo"),
        ("week-3-10-05-2026-01-02-03", "week-3-al-b week-3-al-c", "al-b al-c"),
        ("d", "s-001 s-002", "s-001 s-002"),
        ("d", "07-batch-norm-known 07-batch-norm-bo", "07-batch-norm-known bo"),
    ],
)
def test_a_repository_is_named_for_its_login(folder, names, ids, tmp_path, read):
    path = write_folder(tmp_path / folder, {f"{name}/a.py": b"" for name in names.split()})
    download = read(path, lessons=LESSONS, known=["07-batch-norm-known"])
    assert list(contents(download)) == ids.split()


@pytest.mark.parametrize("ending", ["tar.gz", "tgz", "tar", "TAR.XZ", "tar.bz2"])
def test_tarballs_are_opened(ending, tmp_path, read):
    method = {"tgz": "gz", "tar": ""}.get(ending, ending[4:].lower())
    own = made.tarball({"hw/a.ipynb": b"1", "hw/._a.ipynb": b"", "../b.py": b"2"}, method)
    whole = made.tarball({f"ann.{ending}": own, f"bo/x.{ending}": own[:40]}, method)
    download = read(write_folder(tmp_path, {f"d.{ending}": whole}) / f"d.{ending}")
    assert contents(download) == {"ann": {"hw/a.ipynb": b"1"}, "bo": {}}
    assert "leads out" in notes(download)["ann"]
    assert "cut short" in notes(download)["bo"]
