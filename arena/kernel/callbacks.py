"""Call Python from compiled code, through CPython's own C functions.

An object is known here by its `id`, and 0 stands for an exception. A ctypes callback would be
simpler, but Python would then have to check each cell of each answer, which costs a cheap
strategy a third of its time.
"""

import numba

from arena.kernel.board import is_playable
from arena.kernel.jit import by_address, external, inline
from arena.kernel.layout import FAULT, OK, State, Step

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
    result = _call(function, argument) if argument else 0
    _release(argument)
    if not result:
        _clear_error()
        if s.status == OK:
            s.status = FAULT
    return int(result)


@inline
def _ask(s: State, step: Step) -> int:
    return _apply(s, step.callback, _new_text(s.marks.ctypes.data, s.size))


@inline
def _is_exactly(value: int, kind: int) -> bool:
    found = _type_of(value)
    _release(found)
    return bool(found == kind)


@inline
def _like(s: State, answer: int) -> bool:
    """Value the cells of an answer, if it is a legal move or a plain list of them."""
    for cell in s.options[: s.option_count]:
        s.values[cell] = 0
    is_list = _is_exactly(answer, s.list_type)
    for index in range(_length(answer) if is_list else 1):
        item = _item(answer, index) if is_list else answer
        cell = _clamped(item, 0) if _is_exactly(item, s.int_type) else -1
        if not (0 <= cell < s.size and is_playable(s, cell)):
            return False
        s.values[cell] = 1
    return True


@by_address
def python_step(s: State, step: Step) -> None:
    """Any other answer goes to `normalise`, which makes it plain or says what is wrong."""
    gil = _acquire_gil()
    answer = _ask(s, step)
    while answer and not _like(s, answer):
        answer = _apply(s, step.normalise, answer)
    _release(answer)
    _release_gil(gil)


@by_address
def python_utility(s: State, step: Step) -> None:
    gil = _acquire_gil()
    s.status = OK
    score = _ask(s, step)
    if score:
        s.score = _clamped(score, 0)
    _release(score)
    _release_gil(gil)
