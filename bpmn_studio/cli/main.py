"""The `bpmn-studio` command. What a command needs is imported when it runs, so that `--help` is quick."""

import io
import sys
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Annotated

import typer

from bpmn_studio.base.registries import module_names
from bpmn_studio.cli.launch import launch
from bpmn_studio.cli.terminal import exiting_on_error
from bpmn_studio.cli.upkeep import backup, doctor, restore

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False, show_default=False)]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write to.", file_okay=False)]
_FORMATS = ", ".join(module_names("bpmn_studio.exporters.formats"))
To = Annotated[str, typer.Option("--to", metavar="LIST", help=f"Formats, with commas: {_FORMATS}.")]
Template = Annotated[
    Path | None,
    typer.Option(
        "--template", help="A Word file whose styles, header and logo the docx takes.", exists=True, dir_okay=False
    ),
]
Pages = Annotated[
    list[int] | None,
    typer.Option("--page", metavar="N", min=1, help="Of a flowchart, read only this page. May be repeated."),
]


@app.callback(invoke_without_command=True)
def studio(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 8501.")
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_without_sign_in: Annotated[
        bool, typer.Option("--allow-without-sign-in", help="Serve other machines although nobody has to sign in.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the page in the browser.")] = True,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Describe a business process in a chat, and get a BPMN 2.0 diagram. With no command, opens the app."""
    if version:
        typer.echo(installed_version("bpmn-studio"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        launch(port, host, allow_without_sign_in, browser)


@app.command()
def draft(files: Files, out: Out, to: To = "bpmn", template: Template = None, pages: Pages = None) -> None:
    """Make one process from each description, document or step table."""
    from bpmn_studio.cli import making

    with exiting_on_error():
        making.draft(making.Output(files, out, to, template), pages or ())


@app.command()
def replay(files: Files, out: Out, to: To = "bpmn", template: Template = None) -> None:
    """Make one stored interview from each file, a user message a line. Also writes NAME.events.jsonl."""
    from bpmn_studio.cli import making

    with exiting_on_error():
        making.replay(making.Output(files, out, to, template))


@app.command()
def convert(
    files: Files,
    out: Out,
    to: To = "bpmn",
    relayout: Annotated[bool, typer.Option("--relayout", help="Discard saved positions.")] = False,
    template: Template = None,
    pages: Pages = None,
) -> None:
    """Write BPMN files, flowcharts, artifacts in JSON or step tables in other formats."""
    from bpmn_studio.cli import making

    with exiting_on_error():
        making.convert(making.Output(files, out, to, template), relayout=relayout, pages=pages or ())


@app.command()
def check(
    files: Files,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON for each file.")] = False,
    pages: Pages = None,
) -> None:
    """List each diagram's findings. Exits with 1 if something must be fixed."""
    from bpmn_studio.cli import checking

    checking.check(files, as_json=as_json, pages=pages or ())


for _command in (backup, restore, doctor):
    app.command()(_command)


def main() -> None:
    # A Windows console or pipe may not be able to write every label.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    app(prog_name="bpmn-studio")
