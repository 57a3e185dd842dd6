"""A static library does not stop a file from including a higher layer's header, so this does."""

import re

from support import ROOT

# Lowest first. The wrappers are written from the catalog, and are one layer with it.
LAYERS = [
    {"tds"},
    {"transport"},
    {"catalog", "wrappers"},
    {"router"},
    {"service"},
    {"session"},
    {"doctor"},
    {"program"},
]


def includes(top):
    """Pairs of a source file and a header that it includes, as paths from the repository's root."""
    for path in ROOT.glob(f"{top}/**/*.[ch]pp"):
        for header in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE):
            yield str(path.relative_to(ROOT)), header


def test_no_layer_of_the_gateway_includes_a_higher_one():
    rank = {folder: at for at, layer in enumerate(LAYERS) for folder in layer}
    own = [(file, header) for file, header in includes("tds_gateway") if header.startswith("tds_gateway/")]
    assert own
    assert [(file, header) for file, header in own if rank[header.split("/")[1]] > rank[file.split("/")[1]]] == []


def test_only_the_program_includes_the_embedded_warehouse():
    everything = [*includes("scd_core"), *includes("tds_gateway")]
    users = {"/".join(file.split("/")[:2]) for file, header in everything if header.startswith("scd_core/embedded/")}
    assert users == {"scd_core/embedded", "tds_gateway/program"}
