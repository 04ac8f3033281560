"""The `ballotcast` command. Each subcommand is the `command` of the module that bears its name."""

import importlib
import os
import subprocess
import sys

import click

from ..errors import UserError
from ..settings import ROOT

COMMANDS = ["forecast", "backtest", "outcome", "read", "intake", "simulate", "download", "prompt", "primer", "refit"]


class _Commands(click.Group):
    """Imports a subcommand only when it is asked for, so that none waits for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f".{cmd_name}", __name__).command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except UserError as error:
            click.echo(f"ballotcast: {error}", err=True)
            ctx.exit(2)


@click.group("ballotcast", cls=_Commands, invoke_without_command=True)
@click.option("--port", type=click.IntRange(1, 65535), help="The app's port (8501 unless taken).")
@click.option("--address", help="Where the app listens. 0.0.0.0 lets other computers in, as visitors.")
@click.version_option(package_name="ballotcast")
@click.pass_context
def main(ctx: click.Context, port: int | None, address: str | None) -> None:
    """Forecasts and simulations for participatory budgeting. Without a command, starts the app."""
    if ctx.invoked_subcommand:
        return
    flags = [f"--server.{name}={value}" for name, value in (("port", port), ("address", address)) if value]
    # A fresh process, because the pages import `core` and this one has imported `ballotcast.core`.
    app = [sys.executable, "-P", "-m", "streamlit", "run", str(ROOT / "streamlit_app.py"), *flags]
    if os.name == "posix":
        os.execv(sys.executable, app)  # Signals then reach the server itself.
    ctx.exit(subprocess.call(app))
