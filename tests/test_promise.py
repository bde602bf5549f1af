"""What the docs promise to programs: the flags, the JSON's fields, and the examples.

`uv run python tests/test_promise.py` rewrites promised.txt. A line leaves it only with a step in CHANGELOG.md.
"""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from combotui import api, cli
from combotui.formats.config import config_folder
from combotui.formats.report import Report
from combotui.formats.review import Review
from combotui.live.rulefinder import RuleFinder

PROMISED = Path(__file__).with_name("promised.txt")
DOCS = Path(__file__).parents[1] / "docs"


def flags():
    for command in [[], *([one.callback.__name__] for one in cli.app.registered_commands)]:
        shown = CliRunner().invoke(cli.app, [*command, "--help"]).stdout
        for flag in re.findall(r"^  (--\S+(?: / --\S+| <[^>]+>)?)", shown, re.MULTILINE):
            yield " ".join(["combotui", *command, flag])


def _kinds(schema):
    for part in schema.get("anyOf", [schema]):
        if "$ref" in part:
            yield part["$ref"].rpartition("/")[2].lstrip("_")
        elif "items" in part:
            yield f"list of {' or '.join(_kinds(part['items']))}"
        else:
            yield from map(str, part.get("enum", [part.get("type", "any")]))


def fields():
    for model in api.State, api.Advice, Review, Report:
        schema = model.model_json_schema(mode="validation")
        for name, shape in {model.__name__: schema, **schema["$defs"]}.items():
            for field, kind in shape["properties"].items():
                yield f"{name.lstrip('_')}.{field}: {', '.join(_kinds(kind))}"


def promised():
    return sorted({*flags(), *fields(), *(f"api.{name}" for name in api.__all__)})


def test_the_flags_and_the_fields_are_as_promised():
    assert promised() == PROMISED.read_text("utf-8").splitlines()


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_example_state_is_advised(path):
    path.write_text(example("reference/formats.md", "json"))
    assert api.Assistant(planner="greedy").advise(api.read_state(path)).move.text == "Place Woodcutter"


@pytest.mark.parametrize(
    ("page", "file", "taken"),
    [
        ("reference/buildings.md", "buildings.toml", lambda catalog: len(catalog["Sawmill"].row.does) == 1),
        ("reference/items.md", "items.toml", lambda catalog: "Heraldry" in catalog.item_corrections),
        ("player/keys.md", "config.toml", lambda catalog: not catalog.assumptions.warehouse_empties),
    ],
)
def test_each_example_file_takes_effect(page, file, taken):
    assert not taken(RuleFinder().catalog(None))
    config_folder().mkdir(parents=True)
    (config_folder() / file).write_text(example(page, "toml"), "utf-8")
    assert taken(RuleFinder().catalog(None))


if __name__ == "__main__":
    PROMISED.write_text("".join(f"{line}\n" for line in promised()), "utf-8", newline="\n")
