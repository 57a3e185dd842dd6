"""Runs tests/sql/*.sql, and the examples of each page marked <!-- tested -->."""

import pytest

from support import ROOT
from support.cases import directives, page_script, run_script, with_includes
from support.fixtures import KINDS


def scripts():
    for path in sorted(ROOT.glob("tests/sql/*.sql")):
        yield path.stem, path.read_text()
    for path in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md"))]:
        if "\n<!-- tested -->" in "\n" + path.read_text():
            yield str(path.relative_to(ROOT)), page_script(path.read_text())


def cases():
    for name, script in scripts():
        for kind in directives(with_includes(script), "@ needs")[:1] or [*KINDS, "chained"]:
            yield pytest.param(script, kind, id=f"{name}-{kind}")


@pytest.mark.parametrize("script, warehouse", cases(), indirect=["warehouse"])
def test_script(script, warehouse, client):
    assert script.strip()
    run_script(client, script)
