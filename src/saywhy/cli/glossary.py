"""saywhy glossary"""

from pathlib import Path
from typing import Annotated

import typer

from saywhy.cli import options
from saywhy.cli.terminal import tell
from saywhy.errors import DataError, SettingError, naming


def glossary(
    data: Annotated[Path, typer.Argument(help="The table to describe.")],
    target: options.Target = None,
    id: options.Id = None,
    out: Annotated[Path | None, typer.Option(help="Write to a new .toml file.")] = None,
    columns: options.Columns = None,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
    day_first: options.DayFirst = None,
) -> None:
    """Draft a glossary to edit."""
    from saywhy.cli.reading import Reader
    from saywhy.io.disk import replacing
    from saywhy.io.expected import Expected
    from saywhy.tables.background.drafts import draft

    if out is not None:
        options.require_writable(out, [data])
        if out.exists():
            raise SettingError(f"{out} exists, and may hold your edits. Give --out another name.")
    expected = Expected(labels=[id] if id else [], target=target)
    table = Reader(columns, sheet, decimal, day_first)(data, expected)
    with naming(data, DataError):
        text = draft(table, target, id)
    if out is None:
        typer.echo(text, nl=False)
        return
    with replacing(out) as file:
        file.write(text)
    tell(f"Wrote {out}. Edit it, and pass it with --glossary.")
