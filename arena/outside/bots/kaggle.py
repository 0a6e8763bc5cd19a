"""What arena lets a ConnectX agent do, and Kaggle does not."""

import ast
import codecs
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress

from arena.outside.plugins.code import Source


def kaggle_problems(source: Source) -> Iterator[str]:
    """Each with its remedy."""
    data = source.path.read_bytes()
    if data.startswith(codecs.BOM_UTF8):
        yield "it starts with a byte order mark. Save it as UTF-8 without one"
    elif data.decode(errors="ignore").encode() != data:
        yield "it is not in UTF-8. Save it as that"
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        if source.helpers or "class " in source.text:  # a long table takes seconds to parse
            tree = ast.parse(source.text)
            yield from _late_imports(tree, {helper.name for helper in source.helpers})
            yield from _pickled_classes(tree, source.text)


def _late_imports(tree: ast.Module, helpers: set[str]) -> Iterator[str]:
    """Kaggle has the agent's folder on the path only while it runs the file."""
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    inner = {node for function in functions for node in ast.walk(function)}
    early, late = set[str](), set[str]()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = (
                [alias.name for alias in node.names]
                if isinstance(node, ast.Import)
                else [node.module]
            )
            (late if node in inner else early).update(str(name).partition(".")[0] for name in names)
    for name in sorted((late - early) & helpers):
        yield f"it imports {name} inside a function, where that is not found. Import it at the top"


def _pickled_classes(tree: ast.Module, text: str) -> Iterator[str]:
    """Kaggle runs the file as no module, so pickle cannot find a class in it."""
    classes = [node.name for node in tree.body if isinstance(node, ast.ClassDef)]
    if classes and re.search(r"\b(pickle|joblib)\.(load|dump)s?\(|from pickle import", text):
        yield (
            f"if what it pickles holds a {' or a '.join(classes[:3])}, that class is not found. "
            "Pickle plain numbers, or move the class to a file of its own"
        )
