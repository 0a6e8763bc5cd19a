"""A change that is meant to change nothing leaves the signature as it is."""

import json
import sys
from pathlib import Path

TESTS = Path(__file__).parent


def test_the_signature(python):
    process = python(TESTS / "signature.py")
    assert process.returncode == 0, process.stderr
    found = json.loads(process.stdout)
    pinned = json.loads((TESTS / "fixtures" / "signature.json").read_text())
    if sys.version_info[:2] != (3, 11):
        del found["notebook_fingerprints"], pinned["notebook_fingerprints"]
    assert found.keys() == pinned.keys()
    for part in pinned:
        assert found[part] == pinned[part], part
