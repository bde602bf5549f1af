"""The text of the dialogs."""

from rich.table import Table
from rich.text import Text
from textual.content import Content

from combotui.catalog import descriptions
from combotui.catalog.catalog import RARITIES, Catalog, Entry
from combotui.catalog.items import Item
from combotui.game.figures import ONE_OFF_WEEKS
from combotui.planner.explain.landmarks import Landmarks
from combotui.tui.keys import GROUPS, Keymap
from combotui.tui.view import View
from combotui.tui.widgets import headline, options_table, panel
from combotui.tui.widgets.lines import DIM, line, rule

WIDTH = 72
DRAWS = f"A draw counts as its best card: the /wk on any tile, and 1/{ONE_OFF_WEEKS} of what it pays at once."
_MARKS = [
    ("1 2 3", "best tiles, or each copy"),
    (": + * #", "heat; -- does harm"),
    ("[] 1<", "cursor; ' marks its reach"),
    ("Ab", "underlined: pays or gains"),
    ("A?", "a trial piece"),
    ("<>", "the tile that the plan keeps free"),
    ("()", "the game's mouse"),
    ("≈ ?", "approximate, unknown"),
    ("XX", "where a mistake was played"),
    ("★", "the advised option"),
    ("? ! X", "inaccuracy, mistake, blunder"),
]
_FIGURES = [
    ("/wk", "lasting income that it adds"),
    ("pts", "its points by the milestone's end"),
    ("room", "free tiles within 2, of 20"),
    ("▾reach", "milestones to be cleared, endless ones too"),
    ("clear", "chance for this milestone"),
    ("win", "chance for the run; an estimate"),
    ("meet", "chance of meeting a quest"),
    ("worth", "a quest's reward, in points"),
    ("best card", "its /wk, and 1/8 of its one-off points"),
    ("mean", "of that, in your last 12 draws"),
]


def keys(keymap: Keymap, width: int) -> Table:
    def section(title: str, rows: list[tuple[str, str]]) -> Table:
        table = Table.grid(padding=(0, 1))
        table.title, table.title_justify, table.title_style = title, "left", "bold"
        table.add_column(style="bold #3b8eea", no_wrap=True, min_width=9)
        for key, meaning in [*rows, ("", "")]:
            table.add_row(Text(key), Text(meaning))
        return table

    rows = {title: [(keymap.all(a.id), a.description) for a in group] for title, group in GROUPS.items()}
    cursor_keys = {action.id for action in GROUPS["Look"][:8]}
    rows["Look"] = [
        (
            " ".join(keymap.all(way).split()[-1] for way in ("left", "down", "up", "right")),
            "Cursor" if keymap.changes.keys() & cursor_keys else "or arrows: cursor; shift: five",
        ),
        ("1-9", "Select a card, ware or item"),
        *(rows["Look"][4:] if keymap.changes.keys() & cursor_keys else rows["Look"][8:]),
    ]
    rows["App"].append(("ctrl+p", "Command palette"))
    rows["Marks"], rows["The panel"] = _MARKS, _FIGURES
    columns = [["Look", "History", "The panel"], ["What-if and practice", "App", "Marks"]]
    layout = Table.grid(padding=(0, 3))
    stacks = []
    for titles in columns if width >= 100 else [columns[0] + columns[1]]:
        stacks.append(stack := Table.grid())
        for title in titles:
            stack.add_row(section(title, rows[title]))
    layout.add_row(*stacks)
    return layout


def _building_facts(catalog: Catalog, entry: Entry) -> tuple[list[str], list[Content]]:
    piece, copies = entry.piece, catalog.copies(entry)
    ground = " or ".join(map(catalog.terrain_name, piece.tile_types)) or "any terrain"
    apart = [f"no other within range {piece.range}"] if piece.same_type_restricted and piece.range > 0 else []
    payers = ", ".join(f"{other.label} {rate:g}" for other, rate in descriptions.payers(catalog, entry))
    return [RARITIES.get(piece.rarity, ""), *(catalog.category_name(c) for c in piece.categories if c)], [
        line(("Stands on ", DIM), "; ".join([ground, *apart, *descriptions.needs(catalog, entry)])),
        *[line(("A card places ", DIM), str(copies))] * (copies > 1),
        Content(),
        line(("Paid for by ", DIM), payers or "nothing, by name or category"),
        Content(),
        *[line(("Its points are placeholders, not the game's.", "$text-warning"))] * piece.placeholder,
    ]


def _item_facts(item: Item) -> tuple[list[str], list[Content]]:
    facts, price = item.facts, item.piece.price or item.facts.price
    sort = f"{(facts.rarity or '').title()} {facts.group}".strip().capitalize() * (item.basis != "missing")
    ours = item.is_placeholder(facts.size) or item.is_placeholder(facts.weeks)
    warning = line(("Its numbers are placeholders, unless the game gives them.", "$text-warning"))
    return [sort, f"costs {price}, sells for {item.sell} when new" * bool(price)], [warning] * ours


def entry(catalog: Catalog, found: Entry) -> Content:
    sorts, facts = _item_facts(found) if isinstance(found, Item) else _building_facts(catalog, found)
    timing, note = descriptions.timing(catalog, found), found.caveat or found.row.note
    name = (f"  its name in files is {found.name}", DIM) if found.name != found.label.replace(" ", "") else None
    lines = [line((found.label, "bold $text-accent"), name), line((", ".join(filter(None, sorts)), DIM)), Content()]
    lines += map(Content, descriptions.effects(catalog, found) or ["Does nothing itself."] * (not found.caveat))
    lines += [line(("Fires ", DIM), timing)] * bool(timing) + facts + [line((note or "", "$text-warning"))]
    return Content("\n").join(lines)


def details(view: View) -> Content:
    """Everything that the panel may have had to cut short."""
    advice, state, catalog = view.advice, view.state, view.catalog
    lines = [line((text, "$text-error")) for text in view.banner]
    if advice and state and catalog:
        if not view.hidden:
            lines += [*headline.rows(view), headline.third_row(view) or Content(), Content()]
        lines += panel.why(view, WIDTH, 0)
        if advice.warnings:
            lines += [rule("Warnings", WIDTH), *map(Content, advice.warnings)]
        lines.append(rule("Options", WIDTH))
        table = options_table.Table(view, advice, WIDTH)
        lines += [table.heading()] if advice.rows and not view.hidden else []
        for row, index in enumerate(view.order):
            lines += table.lines(index, row, in_full=True, by_week=True)
        lines += panel.outlook(view, WIDTH, 0)
        lines += [line((DRAWS, DIM))] * (advice.reroll.draw_value is not None and not view.hidden)
        if check := advice.check:
            landmarks = Landmarks(catalog, state.board)
            lines.append(rule("Self-check", WIDTH))
            lines += [
                Content(f"{m.label} ({landmarks.name((m.x, m.y))}): ours {m.ours:,g}, the game's {m.game:,g}")
                for m in check.mismatches
            ]
            lines += [
                line(
                    (
                        f"A week paid {w.actual:,.0f}; predicted {w.low:,.0f} to {w.high:,.0f}",
                        "" if w.inside else "$text-warning",
                    )
                )
                for w in check.weeks
            ]
            lines += [Content(f"{b.label}: {b.ours:+g} {b.what}, as in the game") for b in check.bonuses if b.agrees]
            lines += map(Content, check.findings)
    return Content("\n").join(lines or [Content("Nothing to show yet.")])
