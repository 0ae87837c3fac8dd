"""Runs the tests, installing what they need first. Arguments go to pytest."""

from __future__ import annotations

import atexit
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from environment import PYTHON, ROOT, VENV, prepare, run

_PROGRAMS = VENV / "programs"
_HAS_POSTGRES = "from benchmarks.postgres_server import find_programs; raise SystemExit(not find_programs())"
# What ESLint asks for.
_NODE_IS_RECENT = "const [a, b] = process.versions.node.split('.').map(Number); process.exit(+(a * 100 + b < 2019))"


def has_node() -> bool:
    node = shutil.which("node")
    return bool(node and shutil.which("npm")) and run(node, "--eval", _NODE_IS_RECENT) == 0


def has_postgres() -> bool:
    return run(PYTHON, "-c", _HAS_POSTGRES) == 0


def home_for_postgres() -> Path:
    """Under root it runs as nobody, who may not be able to enter the checkout. Once installed, it cannot be moved."""
    is_root = sys.platform != "win32" and os.geteuid() == 0
    if not is_root or all(folder.stat().st_mode & stat.S_IXOTH for folder in (VENV, *VENV.parents)):
        return _PROGRAMS
    folder = Path(tempfile.mkdtemp(prefix="bpmn-programs-"))
    folder.chmod(0o755)
    atexit.register(shutil.rmtree, folder)
    return folder


def provide(package: str, version: str, is_there: Callable[[], bool], home: Path) -> bool:
    """The machine's own will do. Otherwise conda-forge's is kept in `home`, and put on the tests' PATH."""
    folder = home / package
    places = [folder, folder / "Library" / "bin"] if os.name == "nt" else [folder / "bin"]
    os.environ["PATH"] = os.pathsep.join([*map(str, places), os.environ.get("PATH", "")])
    if is_there():
        return True
    print(f"Fetching {package} into {home}.", flush=True)
    if run(PYTHON, ROOT / "scripts" / "fetch_program.py", f"{package} {version}.*", folder):
        shutil.rmtree(folder, ignore_errors=True)
    return is_there()


def missing_browser() -> str | None:
    if os.environ.get("CHROMIUM") or shutil.which("chromium"):
        return None
    if run(PYTHON, "-m", "playwright", "install", "chromium") == 0:
        return None
    return "Chromium, which could not be downloaded. Install it, or set CHROMIUM to the path of Chrome or Edge."


def missing_firefox() -> str | None:
    has_browser = os.environ.get("FIREFOX") or provide(
        "firefox", "157", lambda: bool(shutil.which("firefox")), _PROGRAMS
    )
    if has_browser and provide("geckodriver", "0.37", lambda: bool(shutil.which("geckodriver")), _PROGRAMS):
        return None
    return "Firefox or geckodriver, which could not be downloaded. Put them on the PATH, or set FIREFOX to the browser."


def missing_npm_packages() -> str | None:
    if not provide("nodejs", "22", has_node, _PROGRAMS):
        return "Node.js, which could not be downloaded. Install 20.19 or newer: https://nodejs.org/"
    npm = shutil.which("npm")
    for manifest in sorted((ROOT / "tests").glob("*/package.json")):
        if run(npm, "install", "--no-package-lock", "--no-audit", "--no-fund", "--silent", folder=manifest.parent):
            return f"The npm packages of {manifest.relative_to(ROOT)}, which could not be installed."
    return None


def missing_postgres() -> str | None:
    if provide("postgresql", "17", has_postgres, home_for_postgres()):
        return None
    return "PostgreSQL, which could not be downloaded. Put its pg_ctl on the PATH: https://www.postgresql.org/download/"


if __name__ == "__main__":
    prepare("dev")
    needs = (missing_browser(), missing_firefox(), missing_npm_packages(), missing_postgres())
    missing = [need for need in needs if need]
    notice = "".join(f"\nMissing, so the tests that need it cannot pass: {need}" for need in missing)
    print(notice, flush=True)
    status = run(PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=loadscope", *sys.argv[1:])
    print(notice)
    sys.exit(status)
