"""The JSON form of a run: what --json writes, and what merge and compare read."""

import json
import types
import typing
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

from sycl_suite.errors import UsageError
from sycl_suite.model import Attempt, Result, Run

VERSION = 1
# Written for readers' convenience, and worked out afresh on loading.
_DERIVED = {Run: ("exit_status",), Result: ("outcome", "signature"), Attempt: ("signature",)}


class CutShortError(UsageError):
    """The file is missing or ends too soon, as when its writer was killed."""


def dumps(value: Run | Result) -> str:
    """One line of JSON."""
    return json.dumps(value, default=_fields)


def load(path: Path) -> Run:
    try:
        document = json.loads(path.read_bytes())
        if not isinstance(document, dict) or "results" not in document:
            raise ValueError("it has no results")
        if (version := document.get("version", VERSION)) != VERSION:
            raise ValueError(f"it has format {version}, and this release reads {VERSION}")
        return typing.cast(Run, _build(Run, document))
    except OSError as error:
        kind = CutShortError if isinstance(error, FileNotFoundError) else UsageError
        raise kind(f"cannot read {path}: {error.strerror}") from error
    except json.JSONDecodeError as error:
        kind = CutShortError if error.doc.lstrip()[:1] in ("", "{") else UsageError
        raise kind(f"{path} is cut short or is no JSON: {error}") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise UsageError(f"{path} is not a result file of sycl-suite: {error}") from error


def result_from(document: object) -> Result:
    """The result that `dumps` wrote. Raises ValueError or TypeError for anything else."""
    return typing.cast(Result, _build(Result, document))


def run_from(document: object) -> Run:
    return typing.cast(Run, _build(Run, document))


def _fields(value: object) -> dict[str, object]:
    version = {"version": VERSION} if isinstance(value, Run) else {}
    derived = {name: getattr(value, name) for name in _DERIVED.get(type(value), ())}
    own = {name: field for name, field in vars(value).items() if not name.startswith("_")}
    return {**version, **derived, **own}


_hints = cache(typing.get_type_hints)


def _build(kind: Any, value: Any) -> Any:
    """`value` as the model's type `kind`. Fields from a later release are passed over."""
    if isinstance(kind, types.UnionType):
        return None if value is None else _build(kind.__args__[0], value)
    if typing.get_origin(kind) is dict:
        return {key: _build(kind.__args__[1], item) for key, item in _build(dict, value).items()}
    if isinstance(kind, types.GenericAlias):
        return [_build(kind.__args__[0], item) for item in _build(list, value)]
    if isinstance(kind, type) and is_dataclass(kind):
        given, hints = _build(dict, value), _hints(kind)
        return kind(**{name: _build(hints[name], given[name]) for name in hints if name in given})
    if issubclass(kind, Enum) or (kind is float and isinstance(value, int)):
        return kind(value)
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}, found {str(value)[:40]!r}")
    return value
