"""Call Python from compiled code, through CPython's own C functions.

An object is known here by its `id`, and 0 stands for an exception. A ctypes callback would be
simpler, but Python would then have to check each cell of each answer, which costs a cheap
strategy a third of its time.
"""

import numba

from arena.kernel.compiling.intrinsics import call, external, start_of
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.position import is_playable
from arena.kernel.records.state import FAULT, OK, State
from arena.kernel.records.steps import Step

_WORD = numba.int64
_acquire_gil = external("PyGILState_Ensure", numba.int32)
_release_gil = external("PyGILState_Release", numba.void, numba.int32)
_call = external("PyObject_CallOneArg", _WORD, _WORD, _WORD)
_clear_error = external("PyErr_Clear", numba.void)
_release = external("Py_DecRef", numba.void, _WORD)
_new_text = external("PyUnicode_FromStringAndSize", _WORD, _WORD, _WORD)
_type_of = external("PyObject_Type", _WORD, _WORD)
_length = external("PyList_Size", _WORD, _WORD)
_item = external("PyList_GetItem", _WORD, _WORD, _WORD)
_clamped = external("PyNumber_AsSsize_t", _WORD, _WORD, _WORD)


@inline
def _apply(s: State, function: int, argument: int) -> int:
    """`function(argument)`, which uses the argument up."""
    result: int = _call(function, argument) if argument else 0
    _release(argument)
    if not result:
        _clear_error()
        if s.status == OK:
            s.status = FAULT
    return result


@inline
def _ask(s: State, function: int) -> int:
    """Call a function with the position's string."""
    return _apply(s, function, _new_text(start_of(s.position.marks), s.position.size))


@inline
def _is_exactly(value: int, kind: int) -> bool:
    found: int = _type_of(value)
    _release(found)
    return found == kind


@inline
def _like(s: State, answer: int) -> bool:
    """Value the cells of an answer, if it is a legal move or a plain list of them."""
    pos, choice = s.position, s.choice
    for i in range(choice.count):
        choice.values[choice.options[i]] = 0
    is_list = _is_exactly(answer, s.types.of_list)
    for index in range(_length(answer) if is_list else 1):
        item = _item(answer, index) if is_list else answer
        cell = _clamped(item, 0) if _is_exactly(item, s.types.of_int) else -1
        if not (0 <= cell < pos.size and is_playable(pos, cell)):
            return False
        choice.values[cell] = 1
    return True


@compiled
def python_step(s: State, step: Step) -> None:
    """Like what a Python function answers. An answer that is not plain goes to `normalise`."""
    gil = _acquire_gil()
    answer = _ask(s, step.python.ask)
    while answer and not _like(s, answer):
        answer = _apply(s, step.python.normalise, answer)
    _release(answer)
    _release_gil(gil)


@compiled
def python_utility(s: State, step: Step) -> None:
    """Have a Python function score the position."""
    gil = _acquire_gil()
    score = _ask(s, step.python.ask)
    if score:
        s.minimax.score = _clamped(score, 0)
    _release(score)
    _release_gil(gil)


@compiled
def search_with_book(s: State, step: Step) -> None:
    """Like the moves that the book has for this position. Or else search, and tell the book."""
    gil = _acquire_gil()
    known = _ask(s, step.python.recall)
    is_hit = known != 0 and _length(known) > 0 and _like(s, known)
    _release(known)
    _release_gil(gil)
    if is_hit or s.status != OK:
        return
    call(step.search, s, step)
    if s.status == OK:
        gil = _acquire_gil()
        _release(_ask(s, step.python.remember))
        _release_gil(gil)
