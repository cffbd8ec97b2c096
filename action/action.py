"""The steps of the GitHub action. They take all their input from the environment, so they run anywhere."""

import hashlib
import io
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from datetime import datetime, timezone
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

TARGETS = {
    ("Linux", "x86_64"): "x86_64-unknown-linux-gnu",
    ("Darwin", "arm64"): "aarch64-apple-darwin",
    ("Windows", "AMD64"): "x86_64-pc-windows-msvc",
}
BOT = "github-actions[bot]"
MARKER = "<!-- puzzlebench -->"
NO_VERDICT = "There is no verdict. The job's log has the cause."
# A comment holds 65,536 characters, and each of its two fences may be as long as one verdict.
MOST_VERDICTS = 6
LONGEST_VERDICT = 7_000
PAGE_SIZE = 100
TIMEOUT_SECONDS = 60


class Failure(Exception):
    """A fault whose message is all that the user needs."""


def given(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper()}", "")


def folder(name: str) -> Path:
    path = Path(os.environ["RUNNER_TEMP"], "puzzlebench", name)
    path.mkdir(parents=True, exist_ok=True)
    return path


def fenced(text: str) -> str:
    """Markdown that shows the text as it is, with no links, pictures or mentions."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}\n"


def add_to_summary(markdown: str) -> None:
    with open(os.environ["GITHUB_STEP_SUMMARY"], "a", encoding="utf-8") as summary:
        summary.write(markdown + "\n")


def download(request: str | Request) -> bytes:
    with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
        return bytes(response.read())


def install() -> str:
    """The path of the program, which is downloaded if a release is given."""
    release = given("release").rstrip("/")
    if not release:
        if found := shutil.which(given("program")):
            return found
        raise Failure(f"{given('program')} is not installed; give `release` the address of a release")
    target = TARGETS.get((platform.system(), platform.machine()))
    if not target:
        raise Failure("no release is built for this system; build one, and give it as `program`")
    asset = f"puzzlebench-{target}.tar.gz"
    expected = given("sha256").lower()
    if not expected:
        lines = download(f"{release}/SHA256SUMS").decode().splitlines()
        expected = next((line.split()[0] for line in lines if line.endswith(asset)), "none")
    archive = download(f"{release}/{asset}")
    actual = hashlib.sha256(archive).hexdigest()
    if actual != expected:
        raise Failure(f"the checksum of {asset} is {actual}, but {expected} was expected")
    program = folder("bin") / ("puzzlebench.exe" if "windows" in target else "puzzlebench")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        contents = files.extractfile(program.name) if program.name in files.getnames() else None
        if contents is None:
            raise Failure(f"{asset} does not hold {program.name}")
        program.write_bytes(contents.read())
    program.chmod(0o755)
    return str(program)


def gate() -> int:
    """GitHub checks a pull request out merged into its target, so the first parent is all but the change."""
    text, markdown, junit = (folder("verdicts") / f"{given('name')}.{end}" for end in ("txt", "md", "xml"))
    markdown.unlink(missing_ok=True)
    command = [install(), "compare", "--against", "HEAD^1", f"--markdown={markdown}", f"--junit={junit}"]
    command += [*shlex.split(given("arguments")), "--", given("experiment")]
    done = subprocess.run(command, check=False, stdout=subprocess.PIPE, encoding="utf-8", errors="replace")
    verdict = done.stdout or NO_VERDICT
    print(verdict)
    text.write_text(verdict, encoding="utf-8")
    add_to_summary(markdown.read_text(encoding="utf-8") if markdown.exists() else verdict)
    return done.returncode


def api(method: str, path: str, body: str | None = None) -> Any:
    address = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/{path}"
    data = None if body is None else json.dumps({"body": body}).encode()
    headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
    request = Request(address, data, headers, method=method)
    request.add_unredirected_header("Authorization", f"Bearer {given('token')}")
    return json.loads(download(request))


def listed(path: str, **query: str) -> Iterator[Any]:
    for page in count(1):
        items = api("GET", f"{path}?{urlencode({**query, 'per_page': PAGE_SIZE, 'page': page})}")
        yield from items
        if len(items) < PAGE_SIZE:
            return


def uploaded_verdicts() -> str:
    """The pull request's code wrote these files, so they may hold anything."""
    paths = sorted(path for path in folder("verdicts").glob("*.txt") if not path.is_symlink())
    texts = []
    for path in [path for path in paths if path.is_file()][:MOST_VERDICTS]:
        with path.open("rb") as file:
            # A verdict ends with its regressions and its conclusion.
            start = file.seek(max(0, path.stat().st_size - LONGEST_VERDICT))
            cut = "(The job's summary has the beginning.)\n" if start else ""
            texts.append(f"{path.stem}:\n{cut}{file.read().decode(errors='replace').strip()}")
    return "\n\n".join(texts) or NO_VERDICT


def comment() -> int:
    """Keeps one comment up to date. Only the event says which pull request it belongs to."""
    run = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())["workflow_run"]
    source = run["head_repository"]
    if run["event"] != "pull_request" or not source:
        return 0
    outcome = "passed" if run["conclusion"] == "success" else "failed"
    body = f"{MARKER}\n**puzzlebench**: [the checks]({run['html_url']}) of {run['head_sha']} {outcome}.\n\n"
    body += fenced(uploaded_verdicts())
    # The event's own list of pull requests is empty for a fork.
    for pull in listed("pulls", state="open", head=f"{source['owner']['login']}:{run['head_branch']}"):
        head = pull["head"]
        # After a newer push, a late run must not replace the newer verdict.
        if head["sha"] != run["head_sha"] or (head["repo"] or {}).get("id") != source["id"]:
            continue
        comments = f"issues/{pull['number']}/comments"
        for old in listed(comments):
            if (old["user"] or {}).get("login") == BOT and old["body"].startswith(MARKER):
                api("PATCH", f"issues/comments/{old['id']}", body)
                break
        else:
            api("POST", comments, body)
    return 0


def store_night(results: Path, history: Path, name: str) -> None:
    """Fills `history` from the branch, adds the night, and pushes it. The checkout stays as it is."""
    ref = f"refs/heads/{given('branch')}"
    environment = {**os.environ, "GIT_INDEX_FILE": str(history.with_name("index"))}

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], env=environment, text=True).strip()

    in_history = f"--work-tree={history}"
    parents = []
    if git("ls-remote", "origin", ref):
        git("fetch", "--quiet", "origin", ref)
        parents = ["-p", git("rev-parse", "FETCH_HEAD")]
        git(in_history, "read-tree", "--reset", "-u", parents[1])
    (history / name).mkdir()
    # The other files may hold what a solver printed, and the machine's paths.
    for file in ("runs.csv", "night.json"):
        shutil.copy(results / file, history / name)
    git(in_history, "add", "--all", "--force")
    identity = ["-c", f"user.name={BOT}", "-c", f"user.email=41898282+{BOT}@users.noreply.github.com"]
    commit = git(*identity, "commit-tree", *parents, "-m", f"Add the night {name}", git("write-tree"))
    git("push", "--quiet", "origin", f"{commit}:{ref}")


def night() -> int:
    program = install()
    name = datetime.now(timezone.utc).strftime("%Y-%m-%d") + "-" + os.environ["GITHUB_RUN_NUMBER"]
    if (attempt := os.environ.get("GITHUB_RUN_ATTEMPT", "1")) != "1":
        name += f"-{attempt}"
    with tempfile.TemporaryDirectory(dir=os.environ["RUNNER_TEMP"]) as scratch:
        results, history, markdown = (Path(scratch, part) for part in ("results", "nights", "trend.md"))
        command = [program, "run", given("experiment"), f"--out={results}", *shlex.split(given("arguments"))]
        ran = subprocess.call(command)
        # Status 1 means crashed or invalid runs, which the history must show too.
        if ran not in (0, 1):
            return ran
        history.mkdir()
        store_night(results, history, name)
        # The first night has nothing to be checked against.
        check = ["--check", f"--markdown={markdown}"] if len(list(history.glob("*/runs.csv"))) > 1 else []
        checked = subprocess.call([program, "report", str(history), f"--out={folder('site')}", *check])
        if markdown.exists():
            add_to_summary(markdown.read_text(encoding="utf-8"))
    return checked or ran


def main() -> int:
    task = {"gate": gate, "comment": comment, "night": night}.get(given("task"))
    try:
        if task is None:
            raise Failure("`task` must be gate, comment or night")
        return task()
    except (Failure, OSError, ValueError, subprocess.CalledProcessError, tarfile.TarError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
