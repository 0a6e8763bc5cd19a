"""An exported file goes into a user's project, and never over their work."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import arena

BUNDLERS = Path(__file__).parents[2] / ".venv" / "bundlers" / "node_modules" / ".bin"
BUILDS = {
    "esbuild": "app.mjs --bundle --outfile=dist/main.js",
    "webpack": "./app.mjs --mode production --fail-on-warnings",
    "vite": "build",
}
VITE = """export default { build: { rollupOptions: {
  input: "app.mjs", output: { entryFileNames: "main.js" } } } };"""


@pytest.mark.parametrize("file", ["bot.py", "bot.js", "bot.json"])
def test_an_edited_export_is_not_replaced(file):
    path = arena.export("medium", out=file).path
    arena.export("win", out=file)
    path.write_text(edited := path.read_text() + "\n\n")
    with pytest.raises(arena.ArenaError, match="edited since it was exported"):
        arena.export("medium", out=file)
    assert path.read_text() == edited


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bundler", "file"),
    [*((bundler, "bot.mjs") for bundler in BUILDS), ("esbuild", "bot.cjs"), ("webpack", "bot.cjs")],
)
def test_javascript_bundles_and_has_no_side_effect(bundler, file):
    if not (BUNDLERS / bundler).exists():
        pytest.skip(f"{bundler} is not installed: make test-slow does that")
    arena.export("medium", out=file)
    call = 'console.log(choices("XX.OO....", "X").join());'
    Path("app.mjs").write_text(f'import {{ choices }} from "./{file}";\n{call}')
    Path("vite.config.mjs").write_text(VITE)
    build = subprocess.run([BUNDLERS / bundler, *BUILDS[bundler].split()], capture_output=True)
    assert build.returncode == 0 and b"warn" not in build.stderr.lower(), build
    for program in ("app.mjs", "dist/main.js"):
        done = subprocess.run(["node", program], input=b"3x3 .........\n", capture_output=True)
        assert done.stdout == b"2\n", done


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("mcs"), reason="Mono is not installed")
def test_csharp_compiles_beside_a_main():
    arena.export("medium", out="Bot.cs")
    main = "static void Main() { System.Console.Write(Bot.Move(\"XX.OO....\", 'X')); }"
    Path("Game.cs").write_text(f"class Game {{ {main} }}")
    subprocess.run(["mcs", "Game.cs", "Bot.cs"], check=True)
    assert subprocess.check_output(["mono", "Game.exe"]) == b"2"


def test_a_compiler_that_cannot_be_run_loses_no_export(monkeypatch):
    for tool in map(Path, ("mcs", "mono")):
        tool.write_text("no program")
        tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=os.pathsep)
    result = arena.export("medium", out="Bot.cs")
    assert result.path.exists() and "mcs cannot be run" in result.notes[-1]
