"""A visitor's own tables."""

import numpy as np
import pytest

from explorer.views.tables import as_csv

RNG = np.random.default_rng(1)
ROWS = np.vstack([RNG.normal([5, 900, 0], [1, 50, 1], (80, 3)), RNG.normal(20, 1, (9, 3))]).round(3)
STATES = ["ok"] * 80 + ["worn"] * 9


def table(separator=",", decimal=".", encoding="utf-8", labelled=True):
    lines = [["=mass", "Drehzahl ü", "play", "state"]]
    for row, state in zip(ROWS, STATES, strict=True):
        lines.append([*(str(value).replace(".", decimal) for value in row), state])
    return "\r\n".join(separator.join(line[: 3 + labelled]) for line in lines).encode(encoding)


@pytest.mark.parametrize("form", [(), (";", ",", "cp1252"), ("\t", ".", "utf-16")])
def test_two_columns_of_a_labelled_table_become_a_cloud(playground, form):
    player = playground(show="mahalanobis", outliers=5)
    player.open_file("pumps.csv", table(*form))
    assert (player.drawn()["scene"]["outliers"], len(player.drawn()["scene"]["tests"])) == (0, 18)
    assert "principal axes hold" in player.drawn()["scene"]["note"]
    player.edit("choose", "across:=mass")
    player.edit("choose", "up:Drehzahl ü")
    assert player.drawn()["scene"]["axes"] == ["=mass", "Drehzahl ü"]
    found = player.table()
    np.testing.assert_array_equal(found["across: =mass"][:40], ROWS[:80:2, 0])
    assert set(found["mahalanobis verdict"][found["role"] == "novel test"]) == {"novel"}
    assert as_csv(found).decode("utf-8-sig").startswith("role,across: =mass,up: Drehzahl ü,")
    assert player.address()["nov.points.data"] == "own"


def test_the_leaderboard_needs_labels_and_follows_the_choice_of_normal(playground):
    player = playground("leaderboard")

    def auc():
        for _ in player.bench.jobs()["knn"]:
            pass
        return player.bench.outcomes["knn"].shares["auc"], player.bench.parts["scene"]["account"]

    player.open_file("pumps.csv", table(labelled=False))
    assert "which rows are normal" in player.drawn()["scene"]["trouble"]
    player.open_file("pumps.csv", table())
    assert auc() == (1, "Each learns 40 normal rows, and then scores 40 more and 9 novel ones.")
    player.edit("choose", "normal:worn (9)")
    assert auc()[1] == "Each learns 5 normal rows, and then scores 4 more and 80 novel ones."


def test_a_setting_in_the_series_units_gets_a_slider_of_its_size(playground):
    player = playground("series", show="kalman")
    player.open_file("load.csv", "\n".join(["watts", *map(str, ROWS[:80, 1] * 200)]).encode())
    noise = next(each for each in player.drawn()["card"]["settings"] if each["key"] == "noise")
    assert noise["low"] < np.var(ROWS[:80, 1] * 200) < noise["high"]


def test_a_series_too_short_for_a_rate_falls_back_on_the_methods_rule(playground):
    player = playground("series", show="hmm")
    player.open_file("short.csv", "\n".join(["level", *map(str, ROWS[:, 1])]).encode())
    assert player.drawn()["reading:hmm"]["notes"] == ["By its own rule, not by the rate."]


def test_a_series_with_gaps_keeps_its_rows(playground):
    values = [f"{np.sin(row / 3):.3f}" for row in range(600)]
    values[450], values[500] = "n/a", "7"
    lines = ["day,level", *(f"{row + 1},{value}" for row, value in enumerate(values))]
    player = playground("series", show="prediction_error,knn")
    player.open_file("tank.csv", "\n".join(lines).encode())
    assert 500 in player.drawn()["strip:prediction_error"]["alarms"]
    assert player.table()["knn verdict"][[450, 500]].tolist() == ["", "novel"]


@pytest.mark.parametrize("rows", [[3.0], [0.0] * 90, [1.0, 2.0] * 40 + [1e300, -1e300]])
def test_an_awkward_series_gives_a_frame_that_a_browser_can_read(playground, rows):
    player = playground("series", show="kalman,gwr", span=150)
    player.open_file("odd.csv", "\n".join(["level", *map(str, rows)]).encode())
    parts = player.drawn()
    assert parts["scene"]["heights"][0] < parts["scene"]["heights"][1]
    assert "went wrong" not in str(parts)


def test_a_file_that_will_not_do_is_refused_and_changes_nothing(playground):
    player = playground(megabytes=1)
    before = player.address()
    with pytest.raises(ValueError, match="one column of numbers"):
        player.open_file("one.csv", b"level\n0.5\n2.5\n1.5\n")
    with pytest.raises(ValueError, match="memory budget of 1 MB"):
        player.open_file("large.csv", b"a,b\n" + b"1.5,2.5\n" * 50_000)
    assert player.address() == before
