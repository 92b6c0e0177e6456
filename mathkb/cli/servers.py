"""Commands that look after the store as a whole."""

import threading
from contextlib import suppress
from pathlib import Path

import click

from mathkb.cli.interrupts import interruptible
from mathkb.cli.options import PATH, db_option, json_option, opened, overwrite_option
from mathkb.cli.output import note, print_rows, print_table, say
from mathkb.support.wording import plural

backup_file_argument = click.argument("file", type=PATH, metavar="FILE", help="Such as library.jsonl.gz.")


@click.command()
@click.option("--wait", is_flag=True, help="Keep an embedded server running until Ctrl-C.")
@db_option
@json_option
def connect(wait: bool, db: str | None, as_json: bool) -> None:
    """Print the address and read-only login for other Bolt clients."""
    with opened(db) as kb:
        login = kb.login()
        if as_json:
            print_rows([login], as_json)
        else:
            print_table((field, getattr(login, field)) for field in login.__struct_fields__ if getattr(login, field))
        if wait:
            print(end="", flush=True)
            note("Press Ctrl-C to let the server go.")
            with suppress(KeyboardInterrupt):
                threading.Event().wait()


@click.command()
@db_option
def stop(db: str | None) -> None:
    """Stop the embedded server now. It also stops by itself when idle."""
    from mathkb.store import embedded
    from mathkb.store.address import locate
    from mathkb.support.home import default_db

    place = locate(db or default_db())
    if not isinstance(place, Path):
        say("That is a Neo4j server, which mathkb neither starts nor stops.")
    else:
        say("Stopped." if embedded.stop(place) else "No server was running.")


@click.command()
@backup_file_argument
@overwrite_option
@db_option
@interruptible("no backup was written")
def backup(file: Path, overwrite: bool, db: str | None) -> None:
    """Write the whole knowledge base to one file."""
    with opened(db) as kb:
        contents = kb.backup(file, overwrite=overwrite)
    tell = say if file.is_file() else note  # the backup itself may be going to standard output
    tell(f"Wrote {plural(contents.articles, 'article')} and {plural(contents.assertions, 'assertion')} to {file}.")


@click.command()
@backup_file_argument
@overwrite_option
@db_option
@interruptible("the restored articles are kept, so run the same command again to go on")
def restore(file: Path, overwrite: bool, db: str | None) -> None:
    """Load a backup into either kind of store."""
    from mathkb.kb.backups.backup_file import open_backup

    with open_backup(file) as saved, opened(db, create=True) as kb:  # a bad file must not leave an empty store behind
        contents = kb.restore(saved, overwrite=overwrite)
    say(f"Restored {plural(contents.articles, 'article')} and {plural(contents.assertions, 'assertion')}.")
