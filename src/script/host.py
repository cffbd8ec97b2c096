"""Runs a Python component for puzzlebench, which pipes this text to `python -c`.

It starts once for every run, so it imports as little as it can.
"""

from __future__ import annotations

import sys

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("puzzlebench needs Python 3.10 or later, and this is " + sys.version.split()[0])
# A file in the working folder must not stand in for the modules below.
sys.path[:] = [folder for folder in sys.path if folder]

import json
import os
from array import array
from functools import partial
from importlib.machinery import ModuleSpec
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

OWN_FILES = "<puzzlebench>"


class Refusal(BaseException):
    """A fault that puzzlebench has found in the component, with no traceback worth showing."""


class Channel:
    """The pipes to puzzlebench. From now on, the component's own output goes to standard error."""

    def __init__(self) -> None:
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self.replies.write(b"puzzlebench component 1\n")
        self.replies.flush()

    def receive(self) -> bytes:
        return self.requests.read(int.from_bytes(self.requests.read(8), "little"))

    def send(self, reply: bytes, status: bytes = b"\0") -> None:
        self.replies.write((len(reply) + 1).to_bytes(8, "little") + reply + status)
        self.replies.flush()


class StoredModules:
    """Imports modules from the texts that puzzlebench keeps, as if they were still at their paths."""

    def __init__(self, sources: dict[str, dict[str, str]]) -> None:
        self.sources = sources

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name not in self.sources:
            return None
        file = self.sources[name]["path"]
        spec = ModuleSpec(name, self, origin=file)  # type: ignore[arg-type]
        spec.has_location = True
        if os.path.basename(file) == "__init__.py":
            spec.submodule_search_locations = [os.path.dirname(file)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        source = self.sources[module.__name__]
        exec(compile(source["text"], source["path"], "exec", dont_inherit=True), module.__dict__)

    def get_source(self, name: str) -> str:
        return self.sources[name]["text"]


def module_of(name: str, text: str) -> ModuleType:
    module = ModuleType(name)
    exec(compile(text, OWN_FILES, "exec", dont_inherit=True), module.__dict__)
    return module


def explain(error: BaseException, stored: StoredModules, is_serving: bool) -> str:
    """The error with the innermost line of the user's own code. A run also prints the traceback."""
    import traceback

    if isinstance(error, Refusal):
        return str(error)
    own = {source["path"] for source in stored.sources.values() if not source["path"].startswith(OWN_FILES)}
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno) for frame in frames if frame.filename in own]
    text = str(error)
    if isinstance(error, SyntaxError) and error.filename in own:
        places.append((error.filename, error.lineno))
        text = f"{error.msg}: {(error.text or '').strip()}"
    elif is_serving:
        shown = [
            frame for frame in frames if not frame.filename.startswith((OWN_FILES, "<frozen", "<string>"))
        ]
        print("".join(traceback.format_list(shown)) + f"{type(error).__name__}: {text}")
    if isinstance(error, ModuleNotFoundError):
        text += f" in {sys.executable}"
    place = f"{os.path.basename(places[-1][0])}, line {places[-1][1]}: " if places else ""
    return f"{place}{type(error).__name__}: {text}".removesuffix(": ")[:300]


def refuse_unknown_data(known: list[str], function: str) -> None:
    """A file that a batch does not know of could change, and its results would silently mix."""
    homes = tuple(
        {os.path.join(home, "") for home in (os.getcwd(), sys.path[0]) if os.path.dirname(home) != home}
    )
    libraries = tuple(os.path.join(prefix, "") for prefix in (sys.prefix, sys.base_prefix))
    libraries = tuple(prefix for prefix in libraries if not any(home.startswith(prefix) for home in homes))
    allowed = {os.path.realpath(file) for file in known}

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        file = os.path.abspath(os.fsdecode(arguments[0]))
        if arguments[2] & (os.O_WRONLY | os.O_RDWR):
            allowed.add(os.path.realpath(file))
        home = next((home for home in homes if file.startswith(home)), None)
        if (
            not home
            or file.startswith(libraries)
            or file.endswith((".py", ".pyc"))
            or not os.path.isfile(file)
        ):
            return
        name = file.removeprefix(home)
        is_watched = not any(part.startswith(".") or part == "site-packages" for part in name.split(os.sep))
        if is_watched and os.path.realpath(file) not in allowed:
            raise Refusal(
                f"it reads {name}, which the batch does not watch; add `{function}.data = [{name!r}]`"
            )

    sys.addaudithook(check)


class Server:
    """Calls the component's function for each item of a request."""

    def __init__(self, opening: dict[str, Any], adapter: ModuleType) -> None:
        module = opening["python"]["module"]
        if opening["python"]["data"] is not None:
            refuse_unknown_data(opening["python"]["data"], opening["function"])
        __import__(module)
        self.function: Callable[[Any], Any] = getattr(sys.modules[module], opening["function"])
        parsers: dict[str, Callable[[str], object]] = {
            "bool": "true".__eq__,
            "int": int,
            "float": float,
            "str": str,
        }
        # Passing a setting takes time in every call, so those at their defaults are left out.
        chosen = [it for it in opening["declared"] if opening["settings"][it["name"]] != it["default"]]
        if chosen:
            settings = {it["name"]: parsers[it["type"]](opening["settings"][it["name"]]) for it in chosen}
            self.function = partial(self.function, **settings)
        self.decode: Callable[[bytes], Iterable[Any]] = adapter.decoder(opening["setup"])
        self.encode: Callable[[list[Any]], bytes] = getattr(self.decode, "encode", self.numbers)
        self.results: list[Any] = []

    def answer(self, request: bytes) -> bytes:
        self.results = []
        # If the function raises, the results so far tell which item it was given.
        self.results.extend(map(self.function, self.decode(request)))
        try:
            return self.encode(self.results)
        except (TypeError, ValueError, OverflowError) as error:
            raise Refusal(str(error)) from None

    def numbers(self, results: list[Any]) -> bytes:
        self.results, values = [], array("d")
        try:
            values.extend(results)
        except (TypeError, ValueError, OverflowError, RuntimeError):
            self.results = list(values)
            raise TypeError(f"it returned {results[len(values)]!r:.80}, and not a number") from None
        return values.tobytes()


def main() -> None:
    channel = Channel()
    opening = json.loads(channel.receive())
    stored = StoredModules(opening["python"]["sources"])
    server = None
    try:
        tools = {name: module_of(name, text) for name, text in opening.get("tools", {}).items()}
        sys.meta_path.insert(0, stored)
        adapter = module_of("adapter", opening["python"]["adapter"])
        sys.argv = [opening["python"]["file"]]
        sys.path.insert(0, os.path.dirname(sys.argv[0]))
        if opening["ask"] == "describe":
            recorder = tools["dependencies"].record(stored) if "dependencies" in tools else None
            description = tools["describe"].describe(
                sys.argv[0], opening["function"], stored.sources, Refusal
            )
            if recorder:
                description |= recorder.findings(
                    description["module"], opening["function"], adapter.ATTRIBUTES
                )
            channel.send(json.dumps(description).encode())
            # A command that runs it at once goes on with this process.
            if not (request := channel.receive()):
                return
            opening = json.loads(request)
        server = Server(opening, adapter)
        channel.send(b"")
        while request := channel.receive():
            channel.send(server.answer(request))
    except (KeyboardInterrupt, BrokenPipeError):
        # puzzlebench is stopping too, and says so itself.
        os._exit(1)
    except BaseException as error:
        message = explain(error, stored, opening["ask"] == "serve")
        message = message.encode(errors="replace").decode()
        channel.send(
            json.dumps({"message": message, "index": server and len(server.results)}).encode(), b"\1"
        )


main()
