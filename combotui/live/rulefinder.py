"""Which rules a state is scored by."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from combotui.catalog.catalog import Catalog, ScoringModel, shipped_rules
from combotui.catalog.corrections import check_corrections, check_items
from combotui.exporter.steam import exports_folder, mod_dump
from combotui.formats.base import InputError
from combotui.formats.config import config_folder, read_config
from combotui.formats.effects import Table, read_table
from combotui.formats.items import read_items
from combotui.formats.lessons import read_lessons
from combotui.formats.rules import read_rules


@dataclass
class RuleFinder:
    named: Path | None = None
    game: Path | None = None
    model: ScoringModel = "full"
    _found: dict[Path | None, Catalog] = field(default_factory=dict)

    def rule_files(self, beside: Path | None) -> list[Path]:
        """Best first. `beside` is the state's folder."""
        if self.named:
            return [self.named]
        in_game = [exports_folder(self.game) / "rules.json", mod_dump(self.game)] if self.game else []
        return list(dict.fromkeys([*([beside / "rules.json"] if beside else []), *in_game]))

    def table_files(self, beside: Path | None, name: str = "buildings.toml") -> list[Path]:
        """Corrections to a table of effects. A later file's row wins."""
        folders = [config_folder(), *(path.parent for path in reversed(self.rule_files(beside)))]
        return [folder / name for folder in dict.fromkeys(folders)]

    def catalog(self, beside: Path | None) -> Catalog:
        if beside not in self._found:
            path = self.named or next(filter(Path.is_file, self.rule_files(beside)), None)
            rules = read_rules(path) if path else shipped_rules()
            corrections: Table = {}
            for table in filter(Path.is_file, self.table_files(beside)):
                corrections |= read_table(table)
            items = {path: read_items(path) for path in filter(Path.is_file, self.table_files(beside, "items.toml"))}
            merged = {name.lower(): (name, row) for rows in items.values() for name, row in rows.items()}
            catalog = Catalog(rules, self.model, corrections, item_corrections=dict(merged.values()))
            check_corrections(catalog)
            for table, rows in items.items():
                check_items(catalog, table, rows)
            with suppress(InputError):  # the advice goes on without them, and `Session` says why
                catalog = catalog.assuming({lesson.switch: lesson.on for lesson in read_lessons(rules)})
            self._found[beside] = catalog.assuming(read_config().switches)
        return self._found[beside]

    def forget(self) -> None:
        self._found.clear()
