"""What every reader shares: the base model, size limits and error messages."""

import json
import os
import tomllib
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

MAX_BYTES = 8 * 2**20
MAX_SIDE = 256
MAX_RANGE = 64
MAX_WEEKS = 200
MAX_PIECES = 1000
MAX_COPIES = 64
_CHUNK = 2**16


class InputError(Exception):
    """Something the player can put right. The message says what and where."""

    def __str__(self) -> str:
        return "\n".join(printable(line) for line in super().__str__().split("\n"))


def printable(text: str) -> str:
    """Text that cannot move the cursor, recolour the terminal or reverse a line."""
    if text.isprintable():
        return text
    # Joiners and direction marks are dropped, and odd spaces made plain.
    return "".join(c if c.isprintable() else {"Zs": " ", "Cf": ""}.get(unicodedata.category(c), "?") for c in text)


Text = Annotated[str, AfterValidator(printable)]
Name = Annotated[str, Field(max_length=200), AfterValidator(printable), AfterValidator(str.strip)]
Number = Annotated[float, Field(ge=-1e12, le=1e12)]
Whole = Annotated[int, Field(ge=-(10**9), le=10**9)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Range = Annotated[int, Field(ge=-MAX_RANGE, le=MAX_RANGE)]
Copies = Annotated[int, Field(ge=1, le=MAX_COPIES)]


class Model(BaseModel):
    """Immutable, finite, and camelCase on disk."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        allow_inf_nan=False,
        frozen=True,
        defer_build=True,
    )


class InputModel(Model):
    """A model of someone else's JSON, where null means the same as absent."""

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            return {key: value for key, value in data.items() if value is not None}
        return data


M = TypeVar("M", bound=BaseModel)


def nearest(name: str, valid: Iterable[str]) -> str:
    """The end of a message that refuses a name."""
    spellings = {word.lower(): word for word in valid}
    close = get_close_matches(name.lower(), spellings, cutoff=0.5) or get_close_matches(
        name.lower(), spellings, cutoff=0
    )
    return f"the nearest {'are' if close[1:] else 'is'} {', '.join(spellings[word] for word in close)}"


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """Reads once and closes: on Windows an open file blocks the game's next write."""
    try:
        with path.open("rb") as file:
            # One read of the whole limit would take 8 MB of heap for every look at a small file.
            data = b"".join(islice(iter(partial(file.read, _CHUNK), b""), limit // _CHUNK + 1))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    check_size(data, str(path), limit)
    return data


def read_file(path: Path) -> bytes:
    """For a file that is followed. Opening a pipe or a device could wait for ever."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"{path}: not a regular file, so nothing can be written in its place. Delete it")
    return read_bytes(path)


def check_size(data: bytes, source: str, limit: int = MAX_BYTES) -> None:
    if len(data) > limit:
        raise InputError(f"{source}: larger than the limit of {limit // 2**20} MB")


def validate(model: type[M], content: object, source: str) -> M:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        faults = [_describe(fault["loc"], fault["msg"]) for fault in error.errors(include_url=False)[:3]]
        more = f" (and {error.error_count() - 3} more)" if error.error_count() > 3 else ""
        raise InputError(f"{source}: {'; '.join(faults)}{more}") from error


def _describe(location: tuple[int | str, ...], message: str) -> str:
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in location).lstrip(".")
    field = field.replace("].object", "]")  # the arm of a union that an heirloom took
    message = message.removeprefix("Value error, ")
    return f"{field}: {message}" if field else message


def parse_json(model: type[M], data: bytes, source: str) -> M:
    return validate(model, load_json(data, source), source)


def load_json(data: bytes, source: str) -> Any:
    check_size(data, source)
    if not data.strip():
        raise InputError(f"{source}: the file is empty")
    try:
        return json.loads(data)
    except RecursionError as error:
        raise InputError(f"{source}: not valid JSON: nested too deeply") from error
    except ValueError as error:
        raise InputError(f"{source}: not valid JSON: {error}") from error


def read_toml(model: type[M], path: Path) -> M:
    try:
        content = tomllib.loads(read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: TOML must be saved as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error
    return validate(model, content, str(path))


def shipped(name: str) -> Path:
    """A file of rules/, which is inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return (package if (package / "rules").is_dir() else package.parent) / "rules" / name
