"""What macOS would be asked for, against a mock of nono-py. None of this has met a Mac."""

import os
import sys
from unittest.mock import create_autospec

import pytest

from autograde.runner.child import sandbox
from autograde.runner.child.readable import holds

nono_py = pytest.importorskip("nono_py")


@pytest.fixture
def nono(monkeypatch):
    mock = create_autospec(nono_py)
    monkeypatch.setattr(sandbox, "_nono", lambda: mock)
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(sys, "path_importer_cache", {})
    return mock


def test_one_profile_allows_the_libraries_and_the_scratch_folder_alone(nono, tmp_path, monkeypatch):
    for name in ("site/numpy", "site/solutions", "scratch"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.setattr(sys, "path", [str(tmp_path / "site")])
    denied, scratch = str(tmp_path / "site" / "solutions"), str(tmp_path / "scratch")
    sandbox.Sandbox(str(tmp_path), [denied]).close_in(scratch)

    rules = nono.CapabilitySet.return_value
    nono.apply.assert_called_once_with(rules)
    assert not (nono.apply_landlock.called or nono.apply_seccomp.called or nono.detect_abi.called)
    grants = dict(call.args for call in rules.allow_path.mock_calls + rules.allow_file.mock_calls)
    assert {p for p, mode in grants.items() if mode is not nono.AccessMode.READ} == {
        scratch,
        os.devnull,
    }
    assert str(tmp_path / "site" / "numpy") in grants
    assert not [path for path in grants if holds(path, denied)]
    rules.block_network.assert_called_once()
    assert [call.args[0] for call in rules.platform_rule.mock_calls] == [*sandbox.SEATBELT_DENIES]


def test_the_real_library_accepts_our_rules():
    for rule in sandbox.SEATBELT_DENIES:
        assert nono_py.CapabilitySet().platform_rule(rule) is None
    with pytest.raises(ValueError):
        nono_py.CapabilitySet().platform_rule("deny process-fork")
