"""Bytes become the text that was saved, however short the file and whatever its language."""

from pathlib import Path

import pytest

import arena
from arena.support.reading import read_python, read_text

WORDS = ["", "Zoë", "×", "°", "£5", "“x”", "É" * 12, "Иван", "太郎", "❌⭕", "─┼─", "\x1b[31m•"]
TEXTS = ["# {}\ngames=5\n", "L=[(0,1,2),(3,4,5)]#{}\n\n", 'open("f", encoding="koi8-r") # {}\n']
BOT = "from arena import strategy\n@strategy\ndef bot(pos):\n    return {}\n"


@pytest.mark.parametrize("read", [read_text, read_python])
@pytest.mark.parametrize(
    ("encoding", "bom"),
    [
        *((name, "\ufeff") for name in ("utf-8", "utf-16-le", "utf-16-be")),
        *((name, "") for name in ("utf-8", "cp1252")),
    ],
)
def test_short_files_in_any_language(encoding, bom, read):
    for text in ["\n", *(text.format(word) for text in TEXTS for word in WORDS)]:
        data = (bom + text).encode(encoding, "replace")
        Path("file").write_bytes(data)
        assert read(Path("file")) == data.decode(encoding).removeprefix(bom)


@pytest.mark.parametrize(
    "head",
    ["# coding: {}\n", "#!/usr/bin/python\r\n# -*- coding: {} -*-\r\n", "# ход\n# coding={}\n"],
)
@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "shift_jis"])
def test_a_python_file_is_read_in_the_encoding_that_it_declares(head, encoding):
    head = head.format(encoding)
    Path("_names.py").write_bytes(f"{head}центр = 'я'".encode(encoding))
    source = f"{head}from _names import центр\n" + BOT.format("4 if центр == chr(1103) else 0")
    Path("bot.py").write_bytes(source.encode(encoding))
    assert arena.player("bot.py").choices(arena.Game("3x3").position()) == [4]


@pytest.mark.parametrize("declared", ["utf-8", "no-such-thing"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_editor_may_have_saved_it_otherwise(declared, encoding):
    text = f"# coding: {declared}\nname = 'Zoë'\n"
    Path("bot.py").write_bytes(text.encode(encoding))
    assert read_python(Path("bot.py")) == text


def test_what_is_not_text_is_refused(cli):
    Path("run.toml").write_bytes(b"PK\x03\x04\x81\x8d")
    result = cli("run", "run.toml")
    assert result.exit_code == 2 and "run.toml is not valid TOML" in result.stderr


def test_an_empty_file_is_read_in_silence(python):
    Path("empty").touch()
    script = "import arena.support.reading as f; print(repr(f.read_text(f.Path('empty'))))"
    process = python("-c", script)
    assert (process.stdout, process.stderr) == ("''\n", "")
