from itertools import permutations

import numpy as np
import pytest

from htm.dynamics import GatedDipole, WangHsu
from htm.errors import InputError
from htm.memory import Settings
from htm.runs.bridge import PAUSE, Story, react


def surprises(then, familiar="A B C D", **models):
    """For each signal that goes high in the last line or its pause, the symbols where it does."""
    story = Story(familiar=familiar, then=then)
    reactions, found = react(story, **models), {}
    for step in range(-len(story.lines()[-1]) - 1, 0):
        for signal in reactions.surprised(step):
            found.setdefault(signal, []).append(reactions.tape[step])
    return found


def test_the_first_line_surprises_all_three_and_the_ninth_none():
    assert [react().surprised(step) for step in range(4)] == [
        ["synapse", "dipole_on", "memory"]
    ] * 4
    assert surprises("A B C D") == {}


@pytest.mark.parametrize("line", ["N A B C D", "A B N C D", "A B C D N"])
def test_a_new_symbol_surprises_all_three(line):
    found = surprises(line)
    assert found.pop("memory")[0] == "N"
    assert found == {"synapse": ["N"], "dipole_on": ["N"]}


def test_every_new_order_surprises_only_the_memory():
    for order in list(permutations("ABCD"))[1:]:
        assert list(surprises(" ".join(order))) == ["memory"], order


@pytest.mark.parametrize("missing", "ABCD")
def test_an_omitted_symbol_makes_its_own_dipole_rebound(missing):
    line = "ABCD".replace(missing, "")
    found = surprises(line)
    assert found["dipole_off"] == [PAUSE]
    assert not {"synapse", "dipole_on"} & set(found)
    off = react(Story(then=line)).off[-1]
    assert off == pytest.approx([int(symbol == missing) for symbol in "ABCD"], abs=0.01)


def test_words_in_any_script_and_long_lines():
    assert list(surprises("犬 が 猫 を", familiar="猫 が 犬 を")) == ["memory"]
    assert list(surprises("BACDEFGHIJKLMNOPQRST", familiar="ABCDEFGHIJKLMNOPQRST")) == ["memory"]


def test_each_model_is_really_consulted():
    assert list(surprises("A B C D", synapse=WangHsu(beta=0))) == ["synapse"]
    assert "dipole_off" not in surprises("A B D", dipole=GatedDipole(a2=0))
    deaf = Settings.preset("classroom", activation_threshold=30)
    assert list(surprises("A B C D", settings=deaf)) == ["memory"]


def test_no_signal_looks_ahead():
    short, long = react(Story(then="A B D")), react(Story(then="A B D / C N"))
    for name, signal in short.signals.items():
        np.testing.assert_allclose(long.signals[name][: signal.size], signal, atol=1e-7)


@pytest.mark.parametrize(
    ("story", "message"),
    [
        ({"familiar": "", "then": " / "}, "nothing to show"),
        ({"rounds": 100, "then": ""}, "500 steps. The limit is 400"),
        ({"then": "abcdefghijklmnopqrstu"}, "25 symbols. The limit is 24"),
    ],
)
def test_limits(story, message):
    with pytest.raises(InputError, match=message):
        react(Story(**story))
