"""Loads a Python component once, and tells puzzlebench its settings and all that it depends on."""

from __future__ import annotations

import ast
import inspect
import numbers
import os
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import decode_source, resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any

LIBRARY_FOLDERS = [Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")] + [Path(sys.base_prefix, "DLLs")]
# Libraries may open these without Python's help, or only when the function is first called.
WEIGHT_FILES = (".npy", ".npz", ".pt", ".pth", ".onnx", ".pkl", ".joblib", ".safetensors", ".h5", ".keras")


def is_installed(path: Path) -> bool:
    return bool({"site-packages", "dist-packages"} & set(path.parts))


def is_library(path: Path) -> bool:
    return is_installed(path) or any(path.is_relative_to(folder) for folder in LIBRARY_FOLDERS)


class Recorder:
    """Hands each of the user's modules to the host's store as it is imported, so that no stale
    bytecode is used, and notes the files that are opened."""

    def __init__(self, stored: Any) -> None:
        self.stored = stored
        self.own: dict[str, dict[str, str]] = {}
        self.read: set[Path] = set()
        self.written: set[Path] = set()

    def keep(self, name: str, file: str) -> None:
        source = self.own[name] = self.stored.sources[name] = {"path": file, "text": ""}
        source["text"] = decode_source(Path(file).read_bytes())

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        specs = (finder.find_spec(name, path) for finder in sys.meta_path if finder is not self)
        spec = next((spec for spec in specs if spec), None)
        if spec and spec.has_location and spec.origin and name not in self.stored.sources:
            if spec.origin.endswith(".py") and not is_library(Path(spec.origin)):
                self.keep(name, spec.origin)
                spec = self.stored.find_spec(name)
            else:
                self.read.add(Path(spec.origin))
        return spec

    def note_opening(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            is_written = arguments[2] & (os.O_WRONLY | os.O_RDWR)
            (self.written if is_written else self.read).add(Path(os.path.abspath(os.fsdecode(arguments[0]))))

    def locate(self, name: str) -> None:
        """Keeps a module and its packages without running them."""
        parts, folders = name.split("."), None
        for count in range(1, len(parts) + 1):
            try:
                spec = self.find_spec(".".join(parts[:count]), folders)
                folders = list(spec.submodule_search_locations or []) if spec else []
            except (ImportError, KeyError, AttributeError):
                return
            if not folders or any(is_library(Path(folder)) for folder in folders):
                return

    def follow_imports(self) -> tuple[list[ast.AST], set[str]]:
        """Finds what is imported only inside functions. Gives all the code, and all that it imports."""
        nodes: list[ast.AST] = []
        imported: set[str] = set()
        done: set[str] = set()
        while waiting := sorted(self.own.keys() - done):
            done.update(waiting)
            for name in waiting:
                source = self.own[name]
                own = list(ast.walk(ast.parse(source["text"], source["path"])))
                package = name if Path(source["path"]).name == "__init__.py" else name.rpartition(".")[0]
                for module in imports_of(own, package):
                    imported.add(module.partition(".")[0])
                    self.locate(module)
                nodes += own
        return nodes, imported

    def data(self, nodes: list[ast.AST], folder: Path) -> list[str]:
        """The files, other than sources, that it has read or names as weights."""
        saved = {id(part) for node in nodes if called(node).startswith(("save", "dump")) for part in ast.walk(node)}
        texts = {
            node.value
            for node in nodes
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in saved
        }
        homes = [folder, Path.cwd()]
        weights = {home / text for text in texts if text.endswith(WEIGHT_FILES) for home in homes}

        def is_users(file: Path) -> bool:
            within = [file.relative_to(home) for home in homes if file.is_relative_to(home) and home != Path(home.anchor)]
            is_visible = any(not any(part.startswith(".") for part in path.parts) for path in within)
            return is_visible or any(text.endswith(file.name) for text in texts)

        sources = {Path(source["path"]) for source in self.own.values()}
        files = (self.read | weights) - self.written - sources
        found = [file for file in files if os.path.isfile(file) and not is_library(file) and is_users(file)]
        return sorted({os.path.abspath(file) for file in found if file.suffix != ".pyc" and file.stat().st_size})


def called(node: ast.AST) -> str:
    """The name of the function, if the node is a call."""
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", getattr(function, "id", "")))


def imports_of(nodes: list[ast.AST], package: str) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(package.split(".")) * bool(package):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and called(node) in ("import_module", "__import__"):
            yield from (str(name.value) for name in node.args[:1] if isinstance(name, ast.Constant))


def setting_of(parameter: inspect.Parameter) -> dict[str, str] | None:
    """A default of any other type is left as it is."""
    default = parameter.default
    if isinstance(default, bool):
        kind, text = "bool", str(default).lower()
    elif isinstance(default, numbers.Integral) and parameter.annotation not in (float, "float"):
        kind, text = "int", str(default)
    elif isinstance(default, numbers.Real) and default == default:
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


def describe(file: str, name: str, stored: Any, adapter: ModuleType, refusal: type[Exception]) -> dict[str, object]:
    recorder = Recorder(stored)
    sys.meta_path.insert(0, recorder)
    sys.addaudithook(recorder.note_opening)
    module = Path(file).stem
    if "." in module or module in sys.modules or module in sys.stdlib_module_names or module in stored.sources:
        module = "__component__"
    recorder.keep(module, file)
    __import__(module)
    members = vars(sys.modules[module])
    function = members.get(name)
    if not callable(function):
        others = [key for key, it in members.items() if inspect.isfunction(it) and it.__module__ == module]
        advice = f"; it has {', '.join(others)}, so name one as {Path(file).name}:{others[0]}" if others else ""
        raise refusal(f"it has no function `{name}`{advice}")
    nodes, imported = recorder.follow_imports()
    versions = {"python": "{}.{}".format(*sys.version_info)}
    for package in imported - recorder.own.keys() - sys.stdlib_module_names:
        if isinstance(version := getattr(sys.modules.get(package), "__version__", None), str):
            versions[package] = version
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return {
        "about": (inspect.getdoc(function) or f"from {Path(file).name}").splitlines()[0].rstrip("."),
        "admissible": getattr(function, "admissible", False) is True,
        "settings": settings_of(function, name, refusal),
        "module": module,
        "sources": recorder.own,
        "versions": versions,
        "data": recorder.data(nodes, Path(file).parent),
        "interpreter": sys.executable or None,
        "suits_puzzle": not adapter.ATTRIBUTES or not attributes.isdisjoint(adapter.ATTRIBUTES),
    }
