"""Saved models."""

import io
import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from htm import Settings, TemporalMemory
from htm.errors import InputError

FIXTURES = Path(__file__).parents[2] / "fixtures"
INPUTS = [list(range(start, start + 9)) for start in (0, 20, 40, 60, 20, 45, 90)]


@pytest.fixture
def saved(tmp_path):
    memory = TemporalMemory(Settings.preset("classroom", rules="nupic"), seed=7)
    memory.run(INPUTS * 5)
    memory.save(tmp_path / "model")
    return memory, tmp_path / "model"


def test_another_process_continues_exactly(saved):
    memory, path = saved
    program = (
        "import htm, sys; memory = htm.TemporalMemory.load(sys.argv[1]); "
        f"memory.run({INPUTS[::-1]} * 9); print(memory.digest())"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, path], text=True)
    memory.run(INPUTS[::-1] * 9)
    assert printed.strip() == memory.digest()


def test_a_model_of_format_1_opens_and_goes_on_as_it_did():
    expected = json.loads((FIXTURES / "format1.json").read_text())["model"]
    memory = TemporalMemory.load(FIXTURES / "format1-model.npz")
    assert (memory.digest(), memory.n_synapses) == (expected["digest"], expected["synapses"])
    assert memory.predictive_cells.tolist() == expected["predictive"]
    memory.run(INPUTS * 3)
    assert memory.digest() == expected["digest_later"]


def test_a_damaged_file_is_refused_or_loads_unharmed(saved):
    memory, path = saved
    whole, rng, refused = path.read_bytes(), np.random.default_rng(0), 0
    for trial in range(400):
        content = np.frombuffer(whole, np.uint8).copy()
        if trial % 4:
            content[rng.integers(content.size, size=2)] = rng.integers(256, size=2)
        else:
            content = content[: rng.integers(content.size)]
        path.write_bytes(content.tobytes())
        try:
            assert TemporalMemory.load(path).digest() == memory.digest()
        except InputError as error:
            assert str(error).startswith("Cannot load")
            refused += 1
    assert refused > 300


@pytest.mark.parametrize(
    ("name", "spoil", "complaint"),
    [
        ("synapses", lambda words: words | np.uint32(2**17), "names cell"),
        ("synapses", lambda words: words | np.uint32(2**31 + 2**30), "above 1"),
        ("synapses", lambda words: words[:-1], "add up"),
        ("synapses", lambda words: words[:1].repeat(words.size), "two synapses"),
        ("cells", lambda cells: cells + np.uint32(5000), "names cell"),
        ("cells", lambda cells: cells.astype(float), "flat array"),
        ("active", lambda cells: cells[::-1], "ascending"),
        ("born", lambda born: born[1:], "differ in length"),
        ("last_used", lambda used: used + 1, "digest"),
        ("born", lambda born: born.astype(object), "born"),
    ],
)
def test_an_inconsistent_file_names_its_fault(saved, name, spoil, complaint):
    _, path = saved
    arrays = dict(np.load(path))
    content = io.BytesIO()
    np.savez(content, **arrays | {name: spoil(arrays[name])})
    path.write_bytes(content.getvalue())
    with pytest.raises(InputError, match=complaint):
        TemporalMemory.load(path)


def test_foreign_and_oversized_files(saved, tmp_path):
    np.savez(tmp_path / "other.npz", weights=np.ones(3))
    with pytest.raises(InputError, match="not a saved model"):
        TemporalMemory.load(tmp_path / "other.npz")
    with pytest.raises(InputError, match="max_bytes"):
        TemporalMemory.load(saved[1], max_bytes=1000)


def test_a_failed_save_leaves_the_older_file(saved, monkeypatch):
    memory, path = saved
    before = path.read_bytes()

    def fail(file, **_):
        file.write(b"half")
        raise OSError("disk full")

    monkeypatch.setattr(np, "savez", fail)
    with pytest.raises(OSError, match="disk full"):
        memory.save(path)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [before]


_SAVING_FOR_EVER = """
import sys, htm
memory = htm.TemporalMemory.load(sys.argv[1])
while True:
    memory.save(sys.argv[1])
"""


def test_killing_the_process_during_a_save_leaves_the_stored_model_whole(tmp_path):
    memory, path = TemporalMemory(), tmp_path / "model.npz"
    memory.run(np.random.default_rng(0).integers(2048, size=(300, 40)))
    memory.save(path)
    saver = psutil.Popen([sys.executable, "-c", _SAVING_FOR_EVER, path])
    while True:  # Stopped first, so that the kill is sure to land within a save.
        saver.suspend()
        while saver.status() not in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE):
            pass
        assert saver.poll() is None
        if any(draft.stat().st_size for draft in tmp_path.glob(".*.part")):
            break
        saver.resume()
        time.sleep(0.003)
    saver.kill()
    saver.wait()
    assert TemporalMemory.load(path).digest() == memory.digest()
