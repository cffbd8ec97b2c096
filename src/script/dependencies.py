"""Finds all that a Python component depends on, while it is loaded for a batch."""

from __future__ import annotations

import ast
import glob
import os
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import decode_source, resolve_name
from pathlib import Path
from typing import Any

LIBRARY_FOLDERS = [Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")] + [
    Path(sys.base_prefix, "DLLs")
]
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

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        specs = (finder.find_spec(name, path) for finder in sys.meta_path if finder is not self)
        spec = next((spec for spec in specs if spec), None)
        file = spec.origin if spec and spec.has_location else None
        if file and name not in self.stored.sources:
            if file.endswith(".py") and not is_library(Path(file)):
                self.keep(name, file)
                spec = self.stored.find_spec(name)
            else:
                self.read.add(Path(file))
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

    def data(self, nodes: list[ast.AST], folder: Path, listed: list[str]) -> list[str]:
        """The files, other than sources, that it has read, names or lists."""
        saved = {
            id(part) for node in nodes if called(node).startswith(("save", "dump")) for part in ast.walk(node)
        }
        texts = {
            node.value
            for node in nodes
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in saved
        }
        homes = [folder, Path.cwd()]
        opened = {
            node.args[0].value
            for node in nodes
            if isinstance(node, ast.Call) and is_reading(node) and isinstance(node.args[0], ast.Constant)
        }
        named = {
            home / text for text in texts if text.endswith(WEIGHT_FILES) or text in opened for home in homes
        }
        matching = {
            Path(file) for pattern in listed for file in glob.glob(str(folder / pattern), recursive=True)
        }

        def is_users(file: Path) -> bool:
            within = [
                file.relative_to(home)
                for home in homes
                if file.is_relative_to(home) and home != Path(home.anchor)
            ]
            is_visible = any(not any(part.startswith(".") for part in path.parts) for path in within)
            return is_visible or file in matching or any(text.endswith(file.name) for text in texts)

        sources = {Path(source["path"]) for source in self.own.values()}
        files = (self.read | named | matching) - self.written - sources
        found = [file for file in files if os.path.isfile(file) and not is_library(file) and is_users(file)]
        return sorted({os.path.abspath(file) for file in found if file.suffix != ".pyc"})

    def findings(self, module: str, function: str, attributes: Sequence[str]) -> dict[str, object]:
        """`attributes` are those of the puzzle's states, which code for that puzzle would use."""
        self.own[module] = self.stored.sources[module]
        nodes, imported = self.follow_imports()
        versions = {"python": "{}.{}".format(*sys.version_info)}
        for package in imported - self.own.keys() - sys.stdlib_module_names:
            if isinstance(version := getattr(sys.modules.get(package), "__version__", None), str):
                versions[package] = version
        used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        listed = getattr(getattr(sys.modules[module], function), "data", [])
        listed = [listed] if isinstance(listed, str) else list(listed)
        return {
            "sources": self.own,
            "versions": versions,
            "data": self.data(nodes, Path(self.own[module]["path"]).parent, listed),
            "suits_puzzle": not attributes or not used.isdisjoint(attributes),
        }


def called(node: ast.AST) -> str:
    """The name of the function, if the node is a call."""
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", getattr(function, "id", "")))


def is_reading(call: ast.Call) -> bool:
    modes = call.args[1:2] + [it.value for it in call.keywords if it.arg == "mode"]
    only_reads = all(isinstance(mode, ast.Constant) and mode.value in ("r", "rb", "rt") for mode in modes)
    return bool(call.args) and (
        called(call).startswith(("load", "read")) or (called(call) == "open" and only_reads)
    )


def imports_of(nodes: list[ast.AST], package: str) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(package.split(".")) * bool(package):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and called(node) in ("import_module", "__import__"):
            yield from (str(name.value) for name in node.args[:1] if isinstance(name, ast.Constant))


def record(stored: Any) -> Recorder:
    recorder = Recorder(stored)
    sys.meta_path.insert(0, recorder)
    sys.addaudithook(recorder.note_opening)
    return recorder
