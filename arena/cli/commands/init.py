from pathlib import Path
from typing import Annotated

from typer import Argument

from arena.files import disk_errors, write_file
from arena.notices import printable

STARTER = Path(__file__).parents[1] / "starter"


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to put them.")] = Path(),
) -> None:
    """Write a starter configs/ and strategies/. No file is overwritten."""
    for source in sorted(STARTER.glob("*/*.*")):
        target = folder / source.relative_to(STARTER)
        if target.exists():
            print(printable(f"Kept your {target}"))
            continue
        with disk_errors(target):
            target.parent.mkdir(parents=True, exist_ok=True)
        write_file(target, source.read_bytes())
        print(printable(f"Wrote {target}"))
    print("\nNext:\n  arena run configs/starter.toml\n  arena verify my_bot")
    print("  arena tune configs/starter-tune.toml")
