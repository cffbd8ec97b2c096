"""Loads a Python component, and tells puzzlebench its name and settings."""

from __future__ import annotations

import math
import os
import sys
from importlib.util import decode_source
from types import FunctionType


def setting_of(name: str, default: object, annotation: object) -> dict[str, str] | None:
    """A default of any other type is left as it is."""
    if isinstance(default, bool):
        kind, text = "bool", str(default).lower()
    elif type(default) is int and annotation not in (float, "float"):
        kind, text = "int", str(default)
    elif (type(default) is int or isinstance(default, float)) and not math.isnan(default):
        kind, text = "float", repr(float(default))
    elif type(default) is str and not any(letter.isspace() for letter in default):
        kind, text = "str", default
    else:
        return None
    return {"name": name, "type": kind, "default": text}


def settings_of(function: object, refusal: type[BaseException]) -> list[dict[str, str]]:
    """Reads the function's own attributes, as importing `inspect` takes longer than a small search."""
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    if not isinstance(function, FunctionType):
        return []
    code = function.__code__
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    defaults = dict(
        zip(reversed(names[: code.co_argcount]), reversed(function.__defaults__ or ()), strict=False)
    )
    defaults |= function.__kwdefaults__ or {}
    if lacking := [name for name in names[1:] if name not in defaults]:
        raise refusal(f"`{function.__name__}` is given one argument, so `{lacking[0]}` needs a default")
    by_keyword = names[max(1, code.co_posonlyargcount) :]
    settings = (setting_of(name, defaults[name], function.__annotations__.get(name)) for name in by_keyword)
    return [setting for setting in settings if setting]


def describe(
    file: str, name: str, sources: dict[str, dict[str, str]], refusal: type[BaseException]
) -> dict[str, object]:
    file_name = os.path.basename(file)
    module = os.path.splitext(file_name)[0]
    if "." in module or module in sys.modules or module in sys.stdlib_module_names or module in sources:
        module = "__component__"
    with open(file, "rb") as text:
        sources[module] = {"path": file, "text": decode_source(text.read())}
    __import__(module)
    members = vars(sys.modules[module])
    function = members.get(name)
    if not callable(function):
        others = [
            key for key, it in members.items() if isinstance(it, FunctionType) and it.__module__ == module
        ]
        advice = f"; it has {', '.join(others)}, so name one as {file_name}:{others[0]}" if others else ""
        raise refusal(f"it has no function `{name}`{advice}")
    return {
        "about": ((function.__doc__ or "").strip() or f"from {file_name}").splitlines()[0].rstrip("."),
        "admissible": getattr(function, "admissible", False) is True,
        "settings": settings_of(function, refusal),
        "module": module,
        "sources": {module: sources[module]},
        "interpreter": sys.executable or None,
    }
