"""Every command, with its keys. The bindings, the help, the palette and docs/player/keys.md follow this table."""

import re
from typing import NamedTuple

from textual.binding import Binding
from textual.keys import Keys, format_key

from combotui.formats.base import InputError


class Command(NamedTuple):
    id: str  # its name in config.toml
    keys: str
    call: str  # a control of the main screen, and its method
    description: str


GROUPS: dict[str, list[Command]] = {
    "Look": [
        Command("left", "left,h", "looking.move(-1, 0)", "Cursor left"),
        Command("down", "down,j", "looking.move(0, -1)", "Cursor down"),
        Command("up", "up,k", "looking.move(0, 1)", "Cursor up"),
        Command("right", "right,l", "looking.move(1, 0)", "Cursor right"),
        Command("far_left", "shift+left,H", "looking.move(-5, 0)", "Cursor five left"),
        Command("far_down", "shift+down,J", "looking.move(0, -5)", "Cursor five down"),
        Command("far_up", "shift+up,K", "looking.move(0, 5)", "Cursor five up"),
        Command("far_right", "shift+right,L", "looking.move(5, 0)", "Cursor five right"),
        Command("next_card", "c", "looking.next_card", "Next card, ware or item"),
        Command("next_tile", "tab", "looking.best_tile(1)", "Next best tile"),
        Command("previous_tile", "shift+tab", "looking.best_tile(-1)", "Previous best tile"),
        Command("advised", "g", "looking.advised", "Go to the advised move"),
        Command("map", "m", "looking.cycle_map", "Heat map: value, weekly, off"),
        Command("zoom", "z", "looking.zoom", "Zoom in on the cursor, or out"),
        Command("hide", "a", "looking.toggle_advice", "Hide or show the advice"),
        Command("think", "e", "advising.think", "Think longer"),
        Command("why", "W", "looking.why", "Why: this move beside the advised one"),
        Command("details", "d", "looking.details", "Details, warnings and self-check"),
        Command("reference", "i", "looking.reference", "Building and item reference"),
        Command("build", "B", "looking.build", "My build, and what to look for"),
        Command("pace", "P", "looking.pace", "Pace: the targets to come"),
        Command("earners", "y", "looking.earners", "Earners, and what supports them"),
        Command("changes", "Y", "looking.changes", "Why income or reach has just moved"),
        Command("pool", "p", "playing.pool", "The pool: odds, values, dismissing"),
        Command("heirlooms", "o", "playing.heirlooms", "Heirlooms: what each earns; drop or sell one"),
        Command("council", "C", "looking.council", "The council: votes, Mult and perks"),
        Command("quest", "Q", "advising.quest_amount", "Live: type the quest's amount"),
    ],
    "What-if and practice": [
        Command("play", "enter", "playing.enter", "Try it; in practice, play it"),
        Command("try", "t", "what_if.selected", "Try the card, item, purchase or choice"),
        Command("any", "f", "what_if.any_entry", "Try any building or item"),
        Command("remove", "x", "what_if.removal", "Try removing a building"),
        Command("guilds", "G", "what_if.rank_guilds", "Rank the guilds for this board"),
        Command("skip", "s", "playing.skip", "Skip the week or copies; leave a shop"),
        Command("undo", "u", "playing.undo", "Undo a trial; in practice, a move"),
        Command("redo", "U,ctrl+r", "what_if.redo", "Redo a trial"),
        Command("clear", "escape", "what_if.clear", "Clear the trials; back to the advice"),
        Command("back", "b", "what_if.bring_back", "Bring cleared trials back"),
        Command("reroll", "r", "playing.reroll", "Practice: reroll; redraw wares or quests"),
        Command("enter", "E", "playing.plainly('enter')", "Practice: enter the shop"),
        Command("dismiss", "D", "playing.dismiss", "Dismiss the card"),
        Command("finish", "F", "playing.plainly('finish')", "Finish the milestone early"),
        Command("demolish", "X", "playing.remove", "Practice: spend a remove"),
    ],
    "History": [
        Command("earlier", "left_square_bracket", "past.step(-1)", "One step back"),
        Command("later", "right_square_bracket", "past.step(1)", "One step on"),
        Command("earlier_milestone", "left_curly_bracket", "past.milestone(-1)", "Previous milestone"),
        Command("later_milestone", "right_curly_bracket", "past.milestone(1)", "Next milestone"),
        Command("first", "home", "past.first", "First step"),
        Command("present", "end", "past.last", "Last step, or the present"),
        Command("next_mistake", "n", "past.mistake(1)", "Next mistake"),
        Command("previous_mistake", "N", "past.mistake(-1)", "Previous mistake"),
        Command("retry", "R", "past.retry", "Retry the next mistake, answer hidden"),
        Command("play_on", "T", "mode.play_on", "Play on from this step, in practice"),
        Command("review", "v", "past.review", "Review the run"),
        Command("save", "w", "past.save", "Save this position as a file"),
    ],
    "App": [
        Command("help", "question_mark", "help", "List the keys"),
        Command("quit", "q", "app.exit", "Quit"),
    ],
}
CARD_KEYS = [Command(f"card_{n}", str(n), f"looking.card({n - 1})", f"Select card {n}") for n in range(1, 10)]
COMMANDS = [*(action for group in GROUPS.values() for action in group), *CARD_KEYS]
# With priority, a key acts before the next is read, so that one finds the dialog that this has opened.
BINDINGS = [Binding(one.keys, f"command({one.call!r})", show=False, priority=True, id=one.id) for one in COMMANDS]


_RESERVED = {"ctrl+p": "the command palette", "ctrl+q": "quit"}
_SPELLINGS = {
    "control": "ctrl",
    "esc": "escape",
    "return": "enter",
    "del": "delete",
    "pgup": "pageup",
    "pgdn": "pagedown",
}


def _key_name(typed: str) -> str:
    """Textual's name for a key as a player may write it: Ctrl+Z, Esc, shift+z."""
    if len(typed) == 1:
        return typed
    name = "+".join(_SPELLINGS.get(part, part) for part in typed.lower().replace(" ", "").split("+"))
    return name[-1].upper() if re.fullmatch(r"shift\+[a-z]", name) else name


def _exists(key: str) -> bool:
    last = re.sub(r"^((ctrl|shift|alt|meta|super)\+)+", "", key)
    return last in {known.value for known in Keys} or len(format_key(last)) == 1


class Keymap:
    """A key that the player gives to one action is taken from any other. `notices` says what that left undone."""

    def __init__(self, chosen: dict[str, str]) -> None:
        usual = {action.id: action.keys for action in COMMANDS}
        for name, keys in chosen.items():
            if name not in usual:
                raise InputError(f"config.toml: keys.{name} is not an action. The actions are {', '.join(usual)}")
            if not all(key.strip() for key in keys.split(",")):
                raise InputError(f"config.toml: keys.{name} needs key names between its commas; a comma is 'comma'")
        self.notices: list[str] = []
        self._owners = dict(_RESERVED)
        self.keys = {name: self._claim(name, keys, True) for name, keys in chosen.items()}
        self.keys = {name: self.keys.get(name) or self._claim(name, keys, False) for name, keys in usual.items()}
        if keyless := [name for name, keys in self.keys.items() if not keys]:
            self.notices.append(f"config.toml leaves no key for {', '.join(keyless)}. ctrl+p finds any action.")
        # Textual ignores an empty entry, so an action without a key gets a name that no key has.
        self.changes = {name: keys or f"no_{name}" for name, keys in self.keys.items() if keys != usual[name]}

    def _claim(self, action: str, keys: str, chosen: bool) -> str:
        """Those of the keys that no other action has yet."""
        claimed = []
        for key in (_key_name(typed.strip()) for typed in keys.split(",")):
            owner = self._owners.setdefault(format_key(key), action)
            if owner == action:
                claimed.append(key)
            if chosen and not (owner == action and _exists(key)):
                fault = "is not a key that combotui knows" if owner == action else f"is taken by {owner}"
                self.notices.append(f"config.toml: keys.{action}: {key} {fault}")
        return ",".join(claimed)

    def all(self, action: str) -> str:
        keys = (self.keys[action] or "ctrl+p").split(",")
        return " ".join(key if key.isalpha() else format_key(key) for key in keys)

    def first(self, action: str) -> str:
        return self.all(action).split()[0]
