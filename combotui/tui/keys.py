"""Every action, with its keys. The bindings, the help, the palette and docs/keys.md all follow this table."""

from typing import NamedTuple

from textual.binding import Binding
from textual.keys import format_key

from combotui.formats.base import InputError


class Action(NamedTuple):
    id: str  # its name in config.toml
    keys: str
    action: str
    description: str


GROUPS: dict[str, list[Action]] = {
    "Look": [
        Action("left", "left,h", "move(-1, 0)", "Cursor left"),
        Action("down", "down,j", "move(0, -1)", "Cursor down"),
        Action("up", "up,k", "move(0, 1)", "Cursor up"),
        Action("right", "right,l", "move(1, 0)", "Cursor right"),
        Action("far_left", "shift+left,H", "move(-5, 0)", "Cursor five left"),
        Action("far_down", "shift+down,J", "move(0, -5)", "Cursor five down"),
        Action("far_up", "shift+up,K", "move(0, 5)", "Cursor five up"),
        Action("far_right", "shift+right,L", "move(5, 0)", "Cursor five right"),
        Action("next_card", "c", "next_card", "Next card or blueprint"),
        Action("next_tile", "tab", "best_tile(1)", "Next best tile"),
        Action("previous_tile", "shift+tab", "best_tile(-1)", "Previous best tile"),
        Action("advised", "g", "advised", "Go to the advised move"),
        Action("map", "m", "cycle_map", "Heat map: value, weekly, off"),
        Action("hide", "a", "toggle_advice", "Hide or show the advice"),
        Action("think", "e", "think", "Think longer"),
        Action("details", "d", "details", "Details, warnings and self-check"),
        Action("reference", "i", "reference", "Building reference"),
    ],
    "What-if and practice": [
        Action("play", "enter", "play", "Try the card; in practice, play it"),
        Action("try", "t", "try_card", "Try the card"),
        Action("any", "f", "try_any", "Try any building"),
        Action("remove", "x", "try_removal", "Try removing a building"),
        Action("skip", "s", "skip", "Skip the week or the other copies"),
        Action("undo", "u", "undo", "Undo a trial"),
        Action("redo", "U,ctrl+r", "redo", "Redo a trial"),
        Action("clear", "escape", "clear", "Clear the trials"),
        Action("back", "b", "bring_back", "Bring cleared trials back"),
        Action("reroll", "r", "reroll", "Practice: reroll"),
        Action("demolish", "X", "demolish", "Practice: spend a remove"),
    ],
    "History": [
        Action("earlier", "left_square_bracket", "step(-1)", "One step back"),
        Action("later", "right_square_bracket", "step(1)", "One step on"),
        Action("earlier_milestone", "left_curly_bracket", "milestone(-1)", "Previous milestone"),
        Action("later_milestone", "right_curly_bracket", "milestone(1)", "Next milestone"),
        Action("first", "home", "first", "First step"),
        Action("present", "end", "last", "Last step, or the present"),
        Action("next_mistake", "n", "mistake(1)", "Next costly move"),
        Action("previous_mistake", "N", "mistake(-1)", "Previous costly move"),
        Action("review", "v", "review", "Review the run"),
        Action("save", "w", "save", "Save this position as a file"),
    ],
    "App": [
        Action("help", "question_mark", "help", "List the keys"),
        Action("quit", "q", "app.quit", "Quit"),
    ],
}
CARD_KEYS = [Action(f"card_{n}", str(n), f"card({n - 1})", f"Select card {n}") for n in range(1, 10)]
ACTIONS = [*(action for group in GROUPS.values() for action in group), *CARD_KEYS]
BINDINGS = [Binding(action.keys, action.action, action.description, show=False, id=action.id) for action in ACTIONS]


class Keymap:
    def __init__(self, chosen: dict[str, str]) -> None:
        self.keys = {action.id: action.keys for action in ACTIONS}
        for name, keys in chosen.items():
            if name not in self.keys:
                raise InputError(f"config.toml: keys.{name} is not an action. The actions are {', '.join(self.keys)}")
            if not all(key.strip() for key in keys.split(",")):
                raise InputError(f"config.toml: keys.{name} needs key names between its commas; a comma is 'comma'")
        self.keys |= chosen

    def all(self, action: str) -> str:
        return " ".join(
            key if key.isalpha() else format_key(key) for key in map(str.strip, self.keys[action].split(","))
        )

    def first(self, action: str) -> str:
        return self.all(action).split()[0]
