"""`weldwise app`."""

from pathlib import Path
from typing import Annotated

import typer

from weldwise.cli.flags import option

app = typer.Typer()


@app.command("app")
def open_app(
    port: Annotated[
        int | None,
        option("--port", "PORT", "By default 8765, or any free one if that is taken.", min=0, max=65535),
    ] = None,
    folder: Annotated[
        Path | None,
        option(
            "--folder", "FOLDER", "Where work is saved. By default the last chosen, or Documents/weldwise."
        ),
    ] = None,
    browser: Annotated[bool, option("--browser/--no-browser", "", "Open the app in your browser.")] = True,
) -> None:
    """Do every job in the browser, on this computer only."""
    from weldwise.web.server import run

    run(port=port, folder=folder, open_browser=browser)
