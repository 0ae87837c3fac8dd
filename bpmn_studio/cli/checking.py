"""`check`: the critic's findings on files."""

import json
from collections.abc import Collection
from pathlib import Path

import typer

from bpmn_studio.base.errors import ErrorCode, StudioError
from bpmn_studio.base.text import one_line
from bpmn_studio.cli.batch import expanded, for_each_file, read_process
from bpmn_studio.cli.terminal import terminal_language
from bpmn_studio.critic.findings import Review
from bpmn_studio.critic.review import review
from bpmn_studio.locales.catalogue import explain, say
from bpmn_studio.process.nodes import FLOW_NODES


def check(files: list[Path], *, as_json: bool, pages: Collection[int] = ()) -> None:
    language = terminal_language()

    def check_one(path: Path) -> bool:
        artifact = read_process(path, pages=pages)
        if not any(isinstance(node, FLOW_NODES) for node in artifact.nodes):
            raise StudioError(ErrorCode.FILE_EMPTY, "cli.nothing_to_check")
        result = review(artifact, language)
        typer.echo(_json_line(path, result) if as_json else _in_words(path, result))
        return not result.must_fix

    def unreadable(path: Path, error: StudioError) -> None:
        if as_json:
            failure = {"code": error.code.value, "message": explain(error, language)}
            typer.echo(json.dumps({"file": str(path), "sound": None, "findings": [], "error": failure}))

    for_each_file(expanded(files), check_one, unreadable)


def _json_line(path: Path, result: Review) -> str:
    findings = [finding.model_dump(include={"rule", "severity", "elements", "message"}) for finding in result.findings]
    return json.dumps({"file": str(path), "sound": result.sound, "findings": findings})


def _in_words(path: Path, result: Review) -> str:
    language = terminal_language()
    verdict = {True: "sound", False: "unsound", None: "undecided"}[result.sound]
    counts = {"must_fix": len(result.must_fix), "worth_asking": len(result.findings) - len(result.must_fix)}
    lines = [f"{path}: {say('cli.verdict', language, verdict=say(f'cli.{verdict}', language), **counts)}"]
    lines += [f"  {say(f'cli.{f.severity}', language)} [{f.rule}] {one_line(f.message)}" for f in result.findings]
    return "\n".join(lines)
