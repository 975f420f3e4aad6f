"""Every way of saving SDRs gives the same inputs, and a run shows just those."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from htm import Settings, TemporalMemory
from htm.errors import InputError
from htm.runs import AmbiguousSDRs, Run, adopt, formats, read_sdrs, recipe_for, sdrs
from htm.runs.advice import advice
from htm.runs.comparison import Comparison, Plan


def random_rows(steps, columns=64, active=6, seed=0):
    return np.random.default_rng(seed).random((steps, columns)).argsort()[:, :active]


ROWS = random_rows(6)
MASKS = np.zeros((6, 64), int)
np.put_along_axis(MASKS, ROWS, 1, axis=1)
RESETS = np.array([1, 0, 0, 1, 0, 0], bool)


def saved(save, *arguments, **named):
    save(file := io.BytesIO(), *arguments, **named)
    return file.getvalue()


def lines(rows, between=" ", boundary=""):
    written = [between.join(map(str, row)) for row in rows]
    return "\n".join([*written[:3], boundary, *written[3:]])


def with_resets(matrix):
    return saved(np.savez, **np.load(io.BytesIO(saved(sparse.save_npz, matrix))), resets=RESETS)


def table(**marks):
    return pd.DataFrame(MASKS).add_prefix("bit").assign(**marks)


ONE_SEQUENCE = {
    "indices": saved(np.save, ROWS),
    "big-endian floats, by column": saved(np.save, np.asfortranarray(ROWS, ">f4")),
    "padded": saved(np.save, np.pad(ROWS, ((0, 0), (0, 3)), constant_values=-1)),
    "a column twice": saved(np.save, np.hstack([ROWS, ROWS[:, :1]])),
    **{f"masks of {kind}": saved(np.save, MASKS.astype(kind)) for kind in ("?", "u1", "i8", "f2")},
    "one named array": saved(np.savez_compressed, x=MASKS),
    "an array for each step": saved(np.savez, *ROWS),
    **{
        kind.__name__: saved(sparse.save_npz, kind(MASKS))
        for kind in (sparse.csr_matrix, sparse.csc_array, sparse.coo_array)
    },
    "savetxt": saved(np.savetxt, MASKS, header="my inputs"),
    "pandas": pd.DataFrame(MASKS).to_csv().encode(),
    "pandas, no index": pd.DataFrame(MASKS).to_csv(index=False).encode(),
    "pandas, truths": pd.DataFrame(MASKS > 0).to_csv(index=False).encode(),
    "pandas, indices": pd.DataFrame(ROWS).to_csv().encode(),
    "json": json.dumps(ROWS.tolist(), indent=1).encode(),
    "printed": "\n".join(map(str, MASKS)).encode(),
}
TWO_SEQUENCES = {
    "three dimensions": saved(np.save, ROWS.reshape(2, 3, -1)),
    "flags": saved(np.savez, inputs=MASKS, resets=RESETS),
    "first steps": saved(np.savez, inputs=ROWS, boundaries=[3]),
    "lengths": saved(np.savez, inputs=ROWS, lengths=[3, 3], columns=64),
    "labels": saved(np.savez, inputs=ROWS, sequence=list("aaabbb")),
    "an array each": saved(np.savez, ROWS[:3], ROWS[3:]),
    "sparse": with_resets(sparse.csr_array(MASKS)),
    "blank line": lines(ROWS).encode(),
    "the word, from Windows": lines(ROWS, "\t", "Reset").replace("\n", "\r\n").encode("utf-16"),
    "spreadsheet": lines(MASKS, ";", ";;;").encode("utf-8-sig"),
    "bits": lines(MASKS, "").encode(),
    "nested json": json.dumps(ROWS.reshape(2, 3, -1).tolist()).encode(),
    "reset column": table(reset=RESETS).to_csv(index=False).encode(),
    "sequence column": table(sequence=RESETS.cumsum()).to_csv().encode(),
}


@pytest.mark.parametrize("name", [*ONE_SEQUENCE, *TWO_SEQUENCES])
def test_every_form_gives_the_same_inputs(name):
    inputs = sdrs.from_bytes((ONE_SEQUENCE | TWO_SEQUENCES)[name])
    assert np.array_equal([inputs[step] for step in range(len(inputs))], np.sort(ROWS))
    assert np.flatnonzero(inputs.resets).tolist() == ([0, 3] if name in TWO_SEQUENCES else [0])


@pytest.mark.parametrize(
    ("content", "firsts"),
    [
        (saved(np.save, [[0, 1], [1, 0]]), {"dense": [1], "sparse": [0, 1]}),
        (saved(np.save, [[0, 255, 0, 0]]), {"dense": [1], "sparse": [0, 255]}),
        (b"0 1 0 0 1\n0 2 0 0 1", {"dense": [1, 4], "sparse": [0, 1]}),
        (b"5 9 7 3 0 0\n4 3 2 8 6 1", {"dense": [0, 1, 2, 3], "sparse": [0, 3, 5, 7, 9]}),
        (b"3\n5\n", {"sparse": [3], "dense": [0]}),
        (b"0,1,2,3\n9,8,7,6", {"header": [6, 7, 8, 9], "no-header": [0, 1, 2, 3]}),
        (saved(np.save, [[[0, 0, 1], [1, 0, 0]]]), {"sequences": [2], "grids": [2, 3]}),
        (saved(np.save, [[0, 0, 0], [0, 1, 0]]), {"boundaries": [1], "silence": []}),
        (
            saved(np.savez, x=[[4, 5]], y=[[6, 7]]),
            {"array=x": [4, 5], "array=y": [6, 7], "sequences": [4, 5]},
        ),
        (saved(np.savez, x=[[4, 5]], episode=[0]), {"array=x": [4, 5]}),
    ],
    ids=range(10),
)
def test_what_can_be_read_in_two_ways_is_asked(content, firsts):
    with pytest.raises(AmbiguousSDRs) as asked:
        sdrs.from_bytes(content)
    assert {
        word: sdrs.from_bytes(content, word)[0].tolist() for word in asked.value.choices
    } == firsts


def test_short_strings_of_bits_are_masks_too():
    assert sdrs.from_bytes(b"10100\n00011")[0].tolist() == [0, 2]


def bomb():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("x.npy", bytes(3 * 2**20))
    return file.getvalue()


def sparse_with(**changes):
    parts = np.load(io.BytesIO(saved(sparse.save_npz, sparse.csc_array(MASKS))))
    return saved(np.savez, **dict(parts) | changes)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (saved(np.save, np.array([[1], [2, 3]], object)), "pickled"),
        (saved(np.save, ROWS)[:-8], "cut short"),
        (saved(np.save, ROWS).replace(b"(6, 6), }      ", b"(9999999, 6), }"), "size that it"),
        (saved(np.savez, ROWS)[:-30], "cut short"),
        (bomb(), "3 MB, and the limit is 2"),
        (sparse_with(indices=np.full(36, 10**6)), "damaged"),
        (sparse_with(shape=[10**12, 64]), "The limit is 1,000,000"),
        (saved(np.savez, x=ROWS, resets=[1, 0, 0, 1]), "does not fit the 6 steps"),
        (b"", "no inputs"),
        (b"0 0 1 0\n0 1 0\n1 0 0 0", "Line 2 has 3 columns"),
        (b"1 2 3 4\n\n5 6 7 x", "Line 3 has 'x'"),
        (b"1 2 3 4\n5 6 7 -8", "Line 2 holds -8"),
        (b"[[1, 2], [3, 4", "cut short"),
    ],
    ids=range(13),
)
def test_faults_are_named(content, complaint):
    with pytest.raises(InputError, match=complaint) as refused:
        sdrs.from_bytes(content, megabytes=2)
    assert not isinstance(refused.value, sdrs.NotSDRs)


@pytest.mark.parametrize(
    "content",
    [
        b"time,event\n1,login",
        b"login\nlogout",
        b"t,a,b,c\n1,2,3,4",
        b"0.5\n1.5",
        b"[0.25] usb: new device\n[0.31] usb: ready",
        b"2024-01-01,3",
        b",a\n0,1",
    ],
)
def test_a_table_is_known_as_something_else(content):
    with pytest.raises(sdrs.NotSDRs):
        sdrs.from_bytes(content)


@settings(max_examples=100)
@given(st.sampled_from([*ONE_SEQUENCE.values(), *TWO_SEQUENCES.values()]), st.data())
def test_a_damaged_file_is_read_or_plainly_refused(content, data):
    place = data.draw(st.integers(0, len(content)))
    spoilt = content[:place] + data.draw(st.binary(max_size=2)) + content[place + 1 :]
    try:
        assert len(sdrs.from_bytes(spoilt))
    except InputError as error:
        assert 0 < len(str(error)) < 600


@pytest.fixture(scope="module")
def many():
    return read_sdrs(random_rows(3_000, 256, 16), resets=range(0, 3_000, 50))


def test_a_run_on_thousands_of_inputs_is_that_of_a_bare_memory_and_goes_back(many):
    run, bare = Run(recipe := recipe_for(many)), TemporalMemory(recipe.settings)
    for step in range(3_000):
        if step % 50 == 0:
            bare.reset()
        bare.step(many[step])
    run.advance(3_000)
    assert (run.memory.digest(), run.symbol, advice(run)) == (bare.digest(), "#3000", None)
    run.advance(2)
    assert "pass 2" in advice(run)
    run.seek(3_000)
    assert run.memory.digest() == bare.digest()


def test_inputs_are_in_files_and_in_links_that_have_room(many):
    run = Run(recipe_for(many))
    run.advance(20)
    run.feed("#7")
    recipe = run.recipe()
    assert Run.open(formats.from_json(formats.to_json(recipe))).symbol == "#7"
    assert Plan.from_json(Plan(recipe).to_json(), pytest.fail) == Plan(recipe)
    assert formats.from_link(formats.to_link(recipe)) == recipe
    assert not formats.is_portable(recipe) and formats.is_portable(recipe_for(read_sdrs(MASKS)))
    assert Run(run.restarted()).now.inputs == many
    data = formats.to_dict(recipe)
    for changes in ({"inputs": None}, {"inputs": data["inputs"] | {"columns": 300}}):
        with pytest.raises(InputError, match=r"has none|digest"):
            formats.from_dict(data | changes)


def test_recorded_inputs_are_scored_as_the_same_sequences_typed():
    rows = [range(0, 8), range(8, 17), range(16, 23), range(30, 38)]
    inputs = read_sdrs([[rows[i] for i in line] for line in ([0, 1, 2], [0, 1, 3], [3, 1])])
    recorded, typed = Run(recipe_for(inputs)), Run(recipe_for(inputs))
    typed.edit(stream={"sequences": "ABC / ABD / DB"})
    for run in (recorded, typed):
        run.advance(120)
    pd.testing.assert_frame_equal(recorded.table(), typed.table())
    assert recorded.table().hit[-8:].mean() == 1
    with pytest.raises(InputError, match="typed sequences"):
        recorded.edit(stream={"shuffle": True})


def test_among_thousands_the_expected_input_is_the_one_that_follows(many):
    settings = Settings.preset("classroom", initial_permanence=0.5, max_new_synapses=16)
    run = Run(recipe_for(many, settings))
    run.memory.run([many[2_000], many[2_001], [], many[2_000]])
    assert run.expected()[0] == ("#2002", 1.0)


@pytest.mark.parametrize(
    "form", [MASKS, MASKS > 0, MASKS.tolist(), sparse.csr_array(MASKS), pd.DataFrame(MASKS)]
)
def test_a_memory_is_taken_over_with_masks_and_goes_on_from_its_latest(form):
    memory = TemporalMemory(Settings.preset("classroom", columns=64))
    memory.run(ROWS[:2])
    run = Run(adopt(memory, form))
    run.advance(4)
    memory.run(ROWS[2:])
    assert run.memory.digest() == memory.digest()


def test_a_memory_is_taken_over_with_a_path_or_more_inputs_than_can_be_typed(tmp_path):
    rows, memory = random_rows(1_200), TemporalMemory(Settings.preset("classroom"))
    np.save(path := tmp_path / "inputs.npy", rows)
    recipes = [adopt(memory, form) for form in (path, str(path), rows, iter(rows))]
    assert {recipe.inputs for recipe in recipes} == {read_sdrs(rows, columns=256)}


def test_runs_on_other_inputs_are_not_compared():
    a, b = (recipe_for(read_sdrs(random_rows(5, seed=seed))) for seed in (0, 1))
    with pytest.raises(InputError, match="the inputs"):
        Comparison.of(a, b)
