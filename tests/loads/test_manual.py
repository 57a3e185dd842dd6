"""Pages that quote the gateway. SCD_UPDATE=1 rewrites docs/procedures.md."""

import os
import re

import pytest

from support import ROOT

INTRODUCTION = """# Procedures

This page is generated from `EXEC scd.Help`.

Arguments may be named or positional, in any letter case. NULL and empty text mean the default. Lists are separated by
commas. Success returns 0. Failure is one error of severity 16, with nothing written.
"""


def escaped(text):
    return text.replace("<", "&lt;").replace("|", "\\|")


@pytest.mark.only("embedded")
def test_the_reference_page_matches_the_catalog(client):
    page = INTRODUCTION
    for name, purpose in client.rows("EXEC scd.Help"):
        page += f"\n## {name}\n\n{escaped(purpose)}\n"
        parameters = client.rows(f"EXEC scd.Help '{name}'")
        page += f"\n    {client.messages[-1].removeprefix('For example: ')}\n"
        if parameters:
            page += "\n| Topic | Parameter | Accepts | Default | Meaning | Position |\n|---|---|---|---|---|---|\n"
        for parameter, accepts, default, meaning, topic, position in parameters:
            page += f"| {topic} | `{parameter}` | {accepts} | {default} | {escaped(meaning)} | {position} |\n"
    path = ROOT / "docs/procedures.md"
    if os.environ.get("SCD_UPDATE"):
        path.write_text(page)
    assert path.read_text() == page


def test_the_suggestion_in_the_manual_is_the_one_printed(client):
    setup, printed = re.findall(
        r"^```sql\n(.*?)\n^```", (ROOT / "docs/upkeep.md").read_text(), re.DOTALL | re.MULTILINE
    )[:2]
    tables, call = setup.split("\nGO\n")
    client.run(tables)
    assert client.value(call) == client.messages[-1]
    assert client.messages[-1].lower() == printed.lower()  # a catalog may keep names in lower case
