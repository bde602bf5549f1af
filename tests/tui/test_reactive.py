from combotui.tui.reactive import Reactive


class Counter(Reactive):
    shown, count, other = False, 0, 0


def test_a_reaction_runs_once_after_a_change_to_what_it_last_read():
    state, seen, wakes = Counter(), [], []
    state.watch(lambda: seen.append(state.count if state.shown else None))
    vars(state)["on_first_change"] = lambda: wakes.append(1)
    for changes in {"count": 1}, {"shown": True}, {"other": 1}, {"count": 1}, {"count": 2, "shown": 1}:
        state.react()
        for name, value in changes.items():
            setattr(state, name, value)
    state.react()
    assert (seen, len(wakes)) == ([None, 1, 2], 4)
