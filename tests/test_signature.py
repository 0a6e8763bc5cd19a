"""A change that is meant to change nothing leaves the signature as it is."""

import json
import sys
from pathlib import Path

import optuna
import pytest

TESTS = Path(__file__).parent


@pytest.mark.slow
def test_the_signature(python):
    process = python(TESTS / "signature.py")
    assert process.returncode == 0, process.stderr
    found = json.loads(process.stdout)
    pinned = json.loads((TESTS / "fixtures" / "signature.json").read_text())
    if sys.version_info[:2] != (3, 11):
        del found["notebook_fingerprints"], pinned["notebook_fingerprints"]
    if not optuna.__version__.startswith("5."):  # its TPE draws other weights
        del found["trials"]["tpe"], pinned["trials"]["tpe"]
    assert found.keys() == pinned.keys()
    for part in pinned:
        assert found[part] == pinned[part], part
