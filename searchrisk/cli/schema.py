"""searchrisk schema"""

import click
import msgspec

from searchrisk.protocol.schemas import SCHEMAS, schema


@click.command("schema")
@click.argument("name", type=click.Choice(list(SCHEMAS), case_sensitive=False))
def command(name: str) -> None:
    """Print the JSON Schema of the engine's requests or replies, or of what they hold."""
    click.echo(msgspec.json.format(msgspec.json.encode(schema(name))))
