"""learned.json: the switches that real runs have settled, by version of the game."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from combotui.formats.assumptions import Lesson
from combotui.formats.base import InputModel, Name, parse_json, printable, read_bytes
from combotui.formats.config import data_folder
from combotui.formats.rules import Rules


class _Learned(InputModel):
    version: Annotated[int, Field(ge=1, le=1)] = 1
    games: dict[Name, tuple[Lesson, ...]] = Field(default_factory=dict)


def lessons_path() -> Path:
    return data_folder() / "learned.json"


def _game_version(rules: Rules) -> str:
    return printable(str(rules.meta.get("game") or "unknown"))[:200].strip()


def _read() -> _Learned:
    path = lessons_path()
    return parse_json(_Learned, read_bytes(path), str(path)) if path.exists() else _Learned()


def read_lessons(rules: Rules) -> tuple[Lesson, ...]:
    """Rules with made-up points are no version of the game."""
    return () if rules.has_placeholders else _read().games.get(_game_version(rules), ())


def save_lesson(rules: Rules, lesson: Lesson) -> None:
    games, version = _read().games, _game_version(rules)
    kept = (*(known for known in games.get(version, ()) if known.switch != lesson.switch), lesson)
    draft = lessons_path().with_suffix(".tmp")
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.write_text(_Learned(games=games | {version: kept}).model_dump_json(indent=2), "utf-8")
    draft.replace(lessons_path())
