"""Rewrites a module of the firmware to take less of a board's heap. Every line keeps its number.

MicroPython holds all the code that it has imported in its heap, with every name that the code
mentions. So the source can use long names and many constants, the build leaves out what a board
never looks up:

- A private constant whose value is made of literals becomes a `const`, which mpy-cross inlines.
- `TYPE_CHECKING` does too, which drops the imports under it.
- A parameter that no caller can name gets a short name.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from string import ascii_lowercase

_PRIVATE_CONSTANT = re.compile(r"_[A-Z][A-Z0-9_]*")
_FLAG = "TYPE_CHECKING"
# Those that mpy-cross works out itself. It would round a float's operations differently.
_INTEGER_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.LShift, ast.BitOr)

_Edit = tuple[int, int, int, str]  # a line, the first and the last byte to replace, and new text


def names_to_keep(sources: Iterable[bytes], public_sources: Iterable[bytes]) -> frozenset[str]:
    """The parameters that a call may give by keyword: in these modules, or in a user's."""
    named = {node.arg for node in _nodes(sources) if isinstance(node, ast.keyword) and node.arg}
    public = {node.arg for node in _nodes(public_sources) if isinstance(node, ast.arg)}
    return frozenset(named | public | {"self"})


def shrunk(source: bytes, kept_names: frozenset[str]) -> bytes:
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError):
        return source  # mpy-cross will say what is wrong
    lines = source.splitlines(keepends=True)
    edits = [*_inline_constants(module), *_shorten_parameters(module, kept_names)]
    for line, start, end, text in sorted(edits, reverse=True):
        lines[line - 1] = lines[line - 1][:start] + text.encode() + lines[line - 1][end:]
    return b"".join(lines)


def _nodes(sources: Iterable[bytes]) -> Iterator[ast.AST]:
    for source in sources:
        try:
            yield from ast.walk(ast.parse(source))
        except (SyntaxError, ValueError):
            continue


def _inline_constants(module: ast.Module) -> Iterator[_Edit]:
    names = [node for node in ast.walk(module) if isinstance(node, ast.Name)]
    stores = [name.id for name in names if isinstance(name.ctx, ast.Store)]
    integers: set[str] = set()
    seen: set[str] = set()  # mpy-cross inlines a constant only below its definition
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) if stores.count(name) == 1:
                if name == _FLAG:
                    yield from (_rename(each, "_" + _FLAG) for each in names if each.id == _FLAG)
                is_private = name == _FLAG or _PRIVATE_CONSTANT.fullmatch(name)
                if is_private and name not in seen and _is_literal(value, integers):
                    yield from _wrap_in_const(value)
                    if _is_integer(value, integers):
                        integers.add(name)
        seen |= {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}


def _is_integer(value: ast.expr, integers: set[str]) -> bool:
    match value:
        case ast.Constant(int()):
            return True
        case ast.Name(name):
            return name in integers
        case ast.UnaryOp(ast.USub(), operand):
            return _is_integer(operand, integers)
        case ast.BinOp(left, operator, right) if isinstance(operator, _INTEGER_OPERATORS):
            return _is_integer(left, integers) and _is_integer(right, integers)
    return False


def _is_literal(value: ast.expr, integers: set[str]) -> bool:
    """Text, bytes and tuples are left alone, since some are compared by identity."""
    is_float = isinstance(value, ast.Constant) and isinstance(value.value, float)
    return is_float or _is_integer(value, integers)


def _wrap_in_const(value: ast.expr) -> Iterator[_Edit]:
    assert value.end_lineno is not None
    assert value.end_col_offset is not None
    yield value.lineno, value.col_offset, value.col_offset, "const("
    yield value.end_lineno, value.end_col_offset, value.end_col_offset, ")"


def _shorten_parameters(module: ast.Module, kept_names: frozenset[str]) -> Iterator[_Edit]:
    """All functions then share the same few names."""
    for statement in module.body:
        for function in statement.body if isinstance(statement, ast.ClassDef) else [statement]:
            if isinstance(function, ast.FunctionDef):
                yield from _shorten_in(function, kept_names)


def _shorten_in(function: ast.FunctionDef, kept_names: frozenset[str]) -> Iterator[_Edit]:
    inside = [node for statement in function.body for node in ast.walk(statement)]
    # An f-string's names have no reliable columns, and a nested function has a scope of its own.
    hard = (n for n in inside if isinstance(n, ast.JoinedStr | ast.FunctionDef | ast.Lambda))
    left_alone = {each.id for node in hard for each in ast.walk(node) if isinstance(each, ast.Name)}
    uses = [node for node in inside if isinstance(node, ast.Name)]
    taken = {use.id for use in uses} | {parameter.arg for parameter in function.args.args}
    short_names = (f"_{letter}" for letter in ascii_lowercase if f"_{letter}" not in taken)
    for parameter in function.args.args:
        if parameter.arg not in kept_names | left_alone:
            short = next(short_names)
            start = parameter.col_offset
            yield parameter.lineno, start, start + len(parameter.arg), short
            yield from (_rename(use, short) for use in uses if use.id == parameter.arg)


def _rename(name: ast.Name, new: str) -> _Edit:
    return name.lineno, name.col_offset, name.col_offset + len(name.id), new
