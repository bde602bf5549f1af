"""Advisors that an arm can be measured against."""

import json
import subprocess
import tempfile
import weakref
from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from random import Random

from combotui.catalog.catalog import Catalog
from combotui.formats.advice import Advice, Move
from combotui.formats.base import InputError
from combotui.formats.state import State
from combotui.planner.advisor import Advisor
from combotui.planner.analysis import Analysis
from combotui.planner.draws import History
from combotui.planner.strategy import Strategy


class Hobbled(Advisor):
    """Where it is `unadvised`, it shops as `greedy` does, or takes its guilds or quests at random."""

    def __init__(self, catalog: Catalog, strategy: Strategy, unadvised: Container[str] = ()) -> None:
        super().__init__(catalog, strategy)
        self._greedy, self._unadvised = Advisor(catalog, replace(strategy, planner="greedy", reroll="never")), unadvised

    def advise(self, state: State, history: History | None = None) -> Analysis:
        part = {"guilds": "guilds", "quest": "quests"}.get(state.phase, "shop")
        if not (state.between_weeks and part in self._unadvised):
            return super().advise(state, history)
        found = self._greedy.advise(state, history)
        if part == "shop":
            return found
        index = Random(f"{state.run} {state.milestone.index}").randrange(len(state.choices))
        return replace(found, advice=found.advice.model_copy(update={"move": Move(action="choose", index=index)}))


class OtherProgram:
    """Another `combotui advise`, with our rules."""

    def __init__(self, catalog: Catalog, strategy: Strategy, program: str) -> None:
        self._folder, self._program = tempfile.TemporaryDirectory(), program
        rules = Path(self._folder.name) / "rules.json"
        rules.write_text(catalog.rules.model_dump_json(exclude_defaults=True), encoding="utf-8")
        flags = ["--rules", str(rules), "--planner", strategy.planner, "--model", catalog.model, "--json"]
        flags += ["--effort", str(strategy.effort)] if strategy.effort else []
        self._other = subprocess.Popen([program, "advise", "-", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        weakref.finalize(self, self._other.communicate)

    def ask(self, state: State) -> Advice:
        assert self._other.stdin and self._other.stdout
        self._other.stdin.write(state.to_json().encode() + b"\n")
        self._other.stdin.flush()
        answer = json.loads(self._other.stdout.readline() or b'{"error": "it gave no answer"}')
        if "error" in answer:
            raise InputError(f"{self._program}: {answer['error']}")
        return Advice.model_validate(answer)


class OtherRelease(Hobbled):
    """Asks another program for the week's moves. Items, and what it cannot read, are left to `greedy`."""

    def __init__(self, catalog: Catalog, strategy: Strategy, program: str) -> None:
        super().__init__(catalog, strategy)
        self._other = OtherProgram(catalog, strategy, program)

    def advise(self, state: State, history: History | None = None) -> Analysis:
        ours = self._greedy.advise(state, history)
        if state.between_weeks or (ours.advice.move and ours.advice.move.action == "use"):
            return ours
        return replace(ours, advice=self._other.ask(state))
