"""Runs the tests, installing what they need first. Arguments go to pytest."""

import os
import shutil
import sys

from environment import PYTHON, ROOT, prepare, run

_HAS_POSTGRES = "from benchmarks.postgres_server import find_programs; raise SystemExit(not find_programs())"


def missing_browser() -> str | None:
    if os.environ.get("CHROMIUM") or shutil.which("chromium"):
        return None
    if run(PYTHON, "-m", "playwright", "install", "chromium") == 0:
        return None
    return "Chromium, which could not be downloaded. Install it, or set CHROMIUM to the path of Chrome or Edge."


def missing_npm_packages() -> str | None:
    if (npm := shutil.which("npm")) is None:
        return "Node.js 20 or newer, for bpmn-js, bpmnlint and axe-core: https://nodejs.org/"
    for manifest in sorted((ROOT / "tests").glob("*/package.json")):
        if run(npm, "install", "--no-package-lock", "--no-audit", "--no-fund", "--silent", folder=manifest.parent):
            return f"The npm packages of {manifest.relative_to(ROOT)}, which could not be installed."
    return None


def missing_postgres() -> str | None:
    if run(PYTHON, "-c", _HAS_POSTGRES) == 0:
        return None
    return "PostgreSQL's server programs (initdb, pg_ctl) on the PATH: https://www.postgresql.org/download/"


if __name__ == "__main__":
    prepare("dev")
    missing = [need for need in (missing_browser(), missing_npm_packages(), missing_postgres()) if need]
    notice = "".join(f"\nMissing, so the tests that need it cannot pass: {need}" for need in missing)
    print(notice, flush=True)
    status = run(PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=loadscope", *sys.argv[1:])
    print(notice)
    sys.exit(status)
