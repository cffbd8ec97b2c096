"""Loads a Python component, and tells puzzlebench its name and settings."""

from __future__ import annotations

import inspect
import math
import numbers
import os
import sys
from collections.abc import Callable
from importlib.util import decode_source


def setting_of(parameter: inspect.Parameter) -> dict[str, str] | None:
    """A default of any other type is left as it is."""
    default = parameter.default
    if isinstance(default, bool):
        kind, text = "bool", str(default).lower()
    elif isinstance(default, numbers.Integral) and parameter.annotation not in (float, "float"):
        kind, text = "int", str(default)
    elif isinstance(default, numbers.Real) and not math.isnan(default):
        kind, text = "float", repr(float(default))
    elif type(default) is str and not any(letter.isspace() for letter in default):
        kind, text = "str", default
    else:
        return None
    return {"name": parameter.name, "type": kind, "default": text}


def settings_of(function: Callable[..., object], name: str, refusal: type[Exception]) -> list[dict[str, str]]:
    signature = inspect.signature(function)
    try:
        signature.bind(None)
    except TypeError:
        raise refusal(f"`{name}{signature}` must take one argument; any further ones need defaults") from None
    further = list(signature.parameters.values())[1:]
    return [setting for it in further if it.kind != it.POSITIONAL_ONLY and (setting := setting_of(it))]


def describe(
    file: str, name: str, sources: dict[str, dict[str, str]], refusal: type[Exception]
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
        others = [key for key, it in members.items() if inspect.isfunction(it) and it.__module__ == module]
        advice = f"; it has {', '.join(others)}, so name one as {file_name}:{others[0]}" if others else ""
        raise refusal(f"it has no function `{name}`{advice}")
    return {
        "about": (inspect.getdoc(function) or f"from {file_name}").splitlines()[0].rstrip("."),
        "admissible": getattr(function, "admissible", False) is True,
        "settings": settings_of(function, name, refusal),
        "module": module,
        "sources": {module: sources[module]},
        "interpreter": sys.executable or None,
    }
