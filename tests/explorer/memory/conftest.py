import pytest


@pytest.fixture
def do():
    """`do(tab, "step", ("seek", 5))` gives all the actions at once, and waits until it rests."""

    def act(tab, *actions):
        for action in actions:
            tab.act(*action.split() if isinstance(action, str) else action)
        tab.workspace.jobs.run_until(lambda: not (tab.activity.working or tab.activity.playing))
        return tab.run

    return act
