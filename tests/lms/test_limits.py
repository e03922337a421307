"""Broken, oversized and wandering files."""

import random
import stat
import zipfile

import pytest

from autograde.lms import DownloadLimits, PlatformError
from tests.lms.downloads import MAKERS, Person, tarball, write_folder, write_zip, zipped
from tests.lms.looks import contents, notes

SMALL = DownloadLimits(file_bytes=20_000, hand_in_bytes=30_000, hand_in_files=9, hand_in_entries=50)
GOOD = {"bo/hw.ipynb": b"fine", "ann/hw.ipynb": b"kept"}


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("big.ipynb", bytes(20_001), "limit of 20,000 bytes for one file"),
        ("x.zip", zipped({"bomb": bytes(10**6)}), "x.zip/bomb was left out: at 1 MB"),
        ("x.zip", zipped(dict.fromkeys("abc", bytes(15_000))), "limit of 30,000 bytes"),
        ("x.zip", zipped({str(n): b"" for n in range(45)}), "more files were left out"),
        ("x.zip", zipped({str(n): b"" for n in range(51)}), "limit of 50 entries"),
        ("x.tgz", tarball({"bomb": bytes(10**6)}), "unpacks to over the limit"),
        ("x.tgz", tarball({str(n): b"" for n in range(51)}), "limit of 50 entries"),
        ("x.tgz", tarball({"a" * 2 * 10**6: b""}), "damaged"),
        ("x.zip", nested(3), "nested deeper"),
        ("x.zip", zipped({"a.py": b"1"})[:-9], "damaged"),
        ("x.zip", zipped({"a.py": b"abc"}, zipfile.ZIP_STORED).replace(b"abc", b"abd"), "CRC"),
        ("x.zip", zipped({"a.py": b"1"}, zipfile.ZIP_BZIP2), "unusual method"),
        ("x.zip", zipped({"../../a.py": b"1"}), "leads out"),
        ("x.zip", zipped({"a/" * 600 + "a.py": b"1"}), "path is over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_costs_only_itself(name, content, cause, tmp_path, read):
    download = read(write_zip(tmp_path / "d.zip", {f"ann/{name}": content} | GOOD), limits=SMALL)
    assert contents(download)["bo"] == {"hw.ipynb": b"fine"}
    assert contents(download)["ann"]["hw.ipynb"] == b"kept"
    assert list(notes(download)) == ["ann"]
    assert cause in notes(download)["ann"]


def test_data_does_not_crowd_out_the_notebook(tmp_path, read):
    files = {f"ann/data/{n}.csv": b"" for n in range(20)} | GOOD
    assert "hw.ipynb" in contents(read(write_zip(tmp_path / "d.zip", files), limits=SMALL))["ann"]


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        (DownloadLimits(zip_bytes=100), "100 bytes for a zip"),
        (DownloadLimits(entries=1), "1 entries"),
        (DownloadLimits(unpacked_bytes=7), "unpacks to more than the limit of 7 bytes"),
    ],
)
def test_a_download_over_a_limit_is_refused_before_it_is_unpacked(limits, cause, tmp_path, read):
    with pytest.raises(PlatformError, match=cause):
        read(write_zip(tmp_path / "d.zip", GOOD), limits=limits)
    assert not any(path.is_file() for path in (tmp_path / "scratch").rglob("*"))


def test_a_huge_index_is_refused_before_it_is_loaded(tmp_path, read):
    path = write_zip(tmp_path / "d.zip", {str(n) * 30_000: b"" for n in range(10, 90)})
    with pytest.raises(PlatformError, match="limit of 100 entries"):
        read(path, limits=DownloadLimits(entries=100))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "No such file"), ("d.zip", "not a zip"), ("only", "no student's work; a.csv")],
)
def test_unusable_input(name, cause, tmp_path, read):
    write_folder(tmp_path, {"d.zip": b"<html>Log in</html>", "only/a.csv": b""})
    with pytest.raises(PlatformError, match=cause):
        read(tmp_path / name)


def test_no_entry_is_written_outside_the_scratch_folder(tmp_path, read):
    strays = ["../a.py", "ann/../../../a.py", f"{tmp_path}/a.py", "..\\..\\a.py", "C:\\a.py"]
    download = read(write_zip(tmp_path / "d.zip", dict.fromkeys(strays, b"") | GOOD))
    assert [item.reason for item in download.unplaced] == ["its path leads out of the zip"] * 5
    assert not list(tmp_path.rglob("a.py"))


def test_links_are_not_followed(tmp_path, read):
    secret = write_folder(tmp_path / "private", {"key.ipynb": b"secret"})
    folder = write_folder(tmp_path / "d", GOOD)
    (folder / "ann/key.ipynb").symlink_to(secret / "key.ipynb")
    (folder / "ann/more").symlink_to(secret)
    (folder / "cy").symlink_to(secret)
    link = zipfile.ZipInfo("key.ipynb")
    link.external_attr = stat.S_IFLNK << 16
    write_zip(folder / "bo/x.zip", {link: str(secret / "key.ipynb")})
    download = read(folder)
    assert contents(download) == {"ann": {"hw.ipynb": b"kept"}, "bo": {"hw.ipynb": b"fine"}}
    assert [note.count("is a link") for note in notes(download).values()] == [2, 1]
    assert "is a link" in download.unplaced[0].reason


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        data[rng.randrange(len(data))] = rng.choice([0, 255, rng.randrange(256)])
    return bytes(data)


def test_no_damage_to_a_students_zip_reaches_the_others(tmp_path, read):
    rng, data = random.Random(0), zipped({"é/a.ipynb": b"x" * 99, "b.py": b"y"})
    files = {f"s{n}.zip": damaged(data, rng) for n in range(1000)}
    download = read(write_zip(tmp_path / "d.zip", files))
    assert len(download.hand_ins) == 1000
    assert all(hand_in.files or hand_in.notes for hand_in in download.hand_ins)


@pytest.mark.parametrize("platform", MAKERS)
def test_a_damaged_download_is_read_or_refused_in_one_line(platform, tmp_path, read):
    rng, path = random.Random(0), tmp_path / "d.zip"
    data = MAKERS[platform][0](path, [Person("1", "É", "B", {"a.py": b"1"})]).read_bytes()
    for _ in range(100):
        path.write_bytes(damaged(data, rng))
        try:
            assert read(path).hand_ins
        except PlatformError as error:
            assert len(str(error).splitlines()) == 1
