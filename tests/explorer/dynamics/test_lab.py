import pytest

from explorer.pages.dynamics.recipe import MAX_CLOCK, MAX_GESTURES


def series(lab, plot=0):
    return {each.label: each for each in lab.scene().plots[plot].series}


def test_holding_overshoots_and_letting_go_rebounds(lab):
    lab.switch("a", True)
    assert lab.playing
    story = []
    for steps in (7, 300):
        lab.tick(steps)
        story.append(lab.scene().headline)
    lab.switch("a", False)
    for steps in (7, 300):
        lab.tick(steps)
        story.append(lab.scene().headline)
    assert story == ["Overshoot.", "Habituated.", "Rebound.", "At rest."]


def test_a_live_run_gives_what_simulate_gives(lab):
    lab.open("stanley")
    lab.switch("a", True)
    lab.tick(60)
    lab.switch("a", False)
    lab.tick(40)
    drawn = series(lab)
    assert drawn["y, with τ = 3.33"].y[-1] == pytest.approx(0.999997, abs=1e-6)
    assert drawn["pin 1: τ time constant = 14.33"].y[-1] == pytest.approx(0.949818, abs=1e-6)


def test_the_quickest_tap_still_lasts(lab):
    lab.switch("a", True)
    lab.switch("a", False)
    assert lab.recipe.gestures == ((5, "a", True), (6, "a", False))


def test_a_gesture_in_the_past_replaces_the_future(lab):
    lab.switch("a", True)
    lab.tick(20)
    lab.switch("a", False)
    lab.seek(10)
    lab.switch("b", True)
    assert lab.recipe.gestures == ((5, "a", True), (10, "b", True))


def test_stray_gestures_change_nothing(lab):
    lab.switch("a", False)
    lab.switch("B2", True)
    lab.use_form({"bench": "stanley", "key": "tau", "text": "5"})
    assert lab.recipe == lab.bench.opening
    assert not lab.playing


def test_playing_stops_at_the_end_and_starts_again_from_rest(lab):
    lab.play()
    lab.tick(1000)
    assert (lab.recipe.time, lab.playing) == (180, False)
    lab.play()
    assert (lab.recipe.time, lab.playing) == (0, True)


def test_reset_forgets_the_live_run_and_keeps_the_rest(lab):
    lab.edit("a2", "0.02")
    lab.pin()
    lab.switch("a", True)
    lab.reset()
    recipe = lab.recipe
    assert (recipe.gestures, recipe.time, recipe.values["a2"], len(recipe.pins)) == ((), 0, 0.02, 1)


def test_editing_the_timing_leaves_the_live_run_where_it_would_not_be_seen(lab):
    lab.switch("a", True)
    lab.edit("amplitude", "2")
    assert lab.recipe.live
    lab.edit("pulses", "3")
    assert not lab.recipe.live
    assert lab.recipe.gestures


def test_a_pin_keeps_its_curve_and_names_what_differs(lab):
    before = series(lab)["x₃ − x₄, ON minus OFF"].y
    lab.pin()
    lab.edit("a2", "0.05")
    drawn = series(lab)
    assert (drawn["pin 1: a₂ depletion = 0.01"].y == before).all()
    assert drawn["x₃ − x₄, ON minus OFF"].y.max() < before.max() / 2


def test_another_experiment_keeps_the_visitors_pins_and_drops_its_own(lab):
    lab.pin()
    lab.load("No arousal, no rebound")
    assert len(lab.recipe.pins) == 2
    lab.load("A train of pulses")
    assert lab.recipe.pins == (lab.bench.opening.values,)


def test_a_pin_that_cannot_run_is_reported_and_the_curve_kept(lab):
    lab.open("order")
    lab.edit("tau", "0.9")
    assert "must stay below 1" in lab.scene().warning
    lab.pin()
    lab.edit("tau", "0.2")
    scene = lab.scene()
    assert scene.plots
    assert scene.warning.startswith("Pin 1: τ(α + 1) must stay below 1")


@pytest.mark.parametrize(
    ("bench", "key", "text", "message"),
    [
        ("dipole", "g", "0", "g decay must be a number from 0.0001 to 10,000, not 0"),
        ("dipole", "b", "nan", "b coupling .* not nan"),
        ("dipole", "b", "<b>", "b coupling .* not '<b>'"),
        ("dipole", "pulses", "2.5", "Pulses must be a whole number .* not 2.5"),
        ("field", "cues", "101", "from 2 to 100, not 101"),
        ("order", "amplitude", "2", "from 0 to 1, not 2"),
        ("bridge", "increment", "0.00005", "multiple of 0.0001"),
        ("bridge", "then", "A" * 601, "at most 600 characters"),
    ],
)
def test_a_bad_value_is_refused_and_its_control_put_back(lab, bench, key, text, message):
    lab.open(bench)
    before, revision = lab.recipe, lab.revision
    with pytest.raises(ValueError, match=message):
        lab.edit(key, text)
    assert lab.recipe == before
    assert lab.revision > revision


def test_hopeless_constants_are_refused_and_can_be_put_right(lab):
    lab.open("field")
    lab.edit("cues", "100")
    lab.edit("g", "10000")
    assert "more than about 1.5 s of work" in lab.scene().warning
    lab.edit("g", "1")
    assert lab.scene().headline.startswith("Chooses")


def test_limits_of_a_run(lab):
    for _ in range(3):
        lab.pin()
    with pytest.raises(ValueError, match="room for 3 pins"):
        lab.pin()
    for _ in range(MAX_GESTURES):
        lab.switch("a", None)
    with pytest.raises(ValueError, match="holds 400 gestures"):
        lab.switch("a", True)
    with pytest.raises(ValueError, match="ends at t = 20,000"):
        lab.tick(MAX_CLOCK)
    assert len(lab.recipe.gestures) == MAX_GESTURES


def test_the_scorecard_shares_its_constants_with_each_model(lab):
    lab.open("wanghsu")
    lab.edit("z0", "1")
    lab.open("criteria")
    assert lab.scene().matrix.totals[1:] == [f"{n} of 9" for n in (4, 4, 4, 6, 7, 9)]
    lab.edit("stanley_tau", "7")
    assert lab.shelf["stanley"].values["tau"] == 7
