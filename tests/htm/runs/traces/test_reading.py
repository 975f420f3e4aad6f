"""Traces as people save them are read alike, and all else is refused with its cause."""

import copy
import gzip
import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from htm.errors import InputError
from htm.runs import traces
from htm.runs.diagnosis import diagnose, summary
from tests.htm.runs.diagnosis.foreign import record

CASE = record(8, max_segments_per_cell=1)
WHOLE = {"format": 1, "kind": "runs", "cases": [CASE]}
TEXT = json.dumps(WHOLE)


def contents(content):
    """All that was read, as plain values."""

    def plain(value):
        if isinstance(value, np.ndarray):
            return value.tolist()
        if hasattr(value, "__dataclass_fields__"):
            return {name: plain(part) for name, part in vars(value).items()}
        return [*map(plain, value)] if isinstance(value, list) else value

    return plain(traces.from_bytes(content.encode() if isinstance(content, str) else content))


def renamed(change):
    return re.sub(r'"(\w+)":', lambda key: f'"{change(key[1])}":', TEXT)


def with_synapses(form):
    case = copy.deepcopy(CASE)
    for step in case["steps"]:
        for segment in step["after"]["segments"]:
            segment["synapses"] = form(segment["synapses"])
    return json.dumps(case)


def changed(path, value):
    """The trace with the entry at this path of its case replaced."""
    whole = copy.deepcopy(WHOLE)
    place = whole["cases"][0]
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    return json.dumps(whole).encode()


NUPICS_NAMES = {"increment": "permanenceIncrement", "matching_threshold": "minThreshold"}
VARIANTS = {
    "gzip": gzip.compress(TEXT.encode()),
    "gzip in two members": gzip.compress(TEXT[:99].encode()) + gzip.compress(TEXT[99:].encode()),
    "byte order mark": TEXT.encode("utf-8-sig"),
    "PowerShell": (json.dumps(WHOLE, indent=4).replace("\n", "\r\n") + "\r\n").encode("utf-16"),
    "UTF-16, gzipped": gzip.compress(TEXT.encode("utf-16-be")),
    "one case": json.dumps(CASE),
    "a list of cases": json.dumps([CASE]),
    "a step a line": "\n".join(map(json.dumps, [CASE | {"steps": None}, *CASE["steps"]])),
    "capitals": renamed(str.upper).replace('"runs"', '"RUNS"'),
    "camel case": renamed(lambda key: key.title().replace("_", "")),
    "NuPIC's names": renamed(lambda key: NUPICS_NAMES.get(key, key)),
    "flags as numbers": TEXT.replace("true", "1").replace("false", "0"),
    "whole numbers as floats": re.sub(r"(?<=[ \[])(\d+)(?=[,\]}])", r"\1.0", TEXT),
    "synapses by source": with_synapses(dict),
    "synapses with names": with_synapses(
        lambda pairs: [{"source": s, "permanence": p} for s, p in pairs]
    ),
}


def test_a_step_is_read_as_written():
    (case,) = traces.from_bytes(TEXT.encode())
    step, written = case.steps[-1], CASE["steps"][-1]
    assert (case.name, case.params, step.number) == ("foreign", CASE["params"], 8)
    assert step.now.winners.tolist() == written["winner"]
    first = min(written["after"]["segments"], key=lambda segment: segment["cell"])
    sources, permanences = zip(*first["synapses"], strict=True)
    assert step.after.sources[: step.after.bounds[1]].tolist() == list(sources)
    assert step.after.units[: step.after.bounds[1]] / 10_000 == pytest.approx(permanences)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_reads_the_same(variant):
    assert VARIANTS[variant] != TEXT
    assert contents(VARIANTS[variant]) == contents(TEXT)


def test_a_name_is_kept_short_and_cannot_steer_a_terminal():
    (case,) = traces.from_bytes(changed(["name"], "é\x1b[2J\n\ud800" + "x" * 9999))
    assert case.name == "é\ufffd[2J\ufffd\ufffd" + "x" * 113


def test_a_misspelt_param_is_pointed_out():
    found = diagnose(*traces.from_bytes(TEXT.replace("max_new_synapses", "max_new").encode()))
    assert "['max_new']" in found.notes[0]
    assert "assumed: max_new_synapses = 32" in found.notes[1]


SYNAPSE = ["steps", 2, "after", "segments", 0, "synapses", 0]
REFUSALS = {
    "The file is empty": b" \n",
    r"begins 'PK\\x03": b"PK\x03\x04",
    "begins 'step,cell": b"step,cell\n1,2\n",
    "gzip file is cut short": gzip.compress(TEXT.encode())[:-30],
    "JSON is cut short at line 1": TEXT[:-500].encode(),
    "JSON is damaged at line 1, character 2": str(WHOLE).encode(),
    "nested too deeply": b"[" * 100_000,
    "holds just {}": b"{}",
    r"this has \['cells', 'nbformat'\]": b'{"cells": [], "nbformat": 4}',
    "its kind is 'htm-explorer experiment'": b'{"kind": "htm-explorer experiment", "format": 1}',
    "has format 2": json.dumps(WHOLE | {"format": 2}).encode(),
    "has no cases": json.dumps(WHOLE | {"cases": []}).encode(),
    "step 1: .* needs `before`": json.dumps(WHOLE | {"kind": "steps"}).encode(),
    "'foreign': params must give cells_per_column": changed(["params"], {"columns": 24}),
    "The ceiling is 262,144": changed(["params", "columns"], 200_000),
    "increment must be a number from 0 to 1, not '0.1'": changed(["params", "increment"], "0.1"),
    "at least one step": changed(["steps"], []),
    "'foreign', step 3: a number in columns is 24": changed(["steps", 2, "columns"], [24]),
    "step 3: active must be whole numbers .* not -1": changed(["steps", 2, "active"], [-1]),
    "step 3: active looks like a mask": changed(["steps", 2, "active"], [0, 1] * 36),
    "step 3: every step needs `active`": changed(["steps", 2, "active"], None),
    "step 3: learn must be true or false, not 'no'": changed(["steps", 2, "learn"], "no"),
    "step 3: the number of columns": changed(["steps", 2, "params"], {"columns": 25}),
    r"step 3, after: a synapse is \[source cell, permanence\]": changed(SYNAPSE, [1, 0.5, 2]),
    "step 3, after: a synapse's source is 72": changed(SYNAPSE, [72, 0.5]),
    "step 3, after: a permanence is from 0 to 1, not nan": changed(SYNAPSE, [1, float("nan")]),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_the_cause(message):
    with pytest.raises(InputError, match=message):
        traces.from_bytes(REFUSALS[message])


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_past_the_limit_is_refused_before_it_is_parsed(pack, tmp_path):
    (tmp_path / "big").write_bytes(pack(b"[" + b" " * 2**21))
    with pytest.raises(InputError, match=r"limit of 1 MB\. Ask for more"):
        traces.read(tmp_path / "big", 1, "Ask for more.")


def test_a_list_that_would_fill_the_memory_is_refused():
    with pytest.raises(InputError, match="far longer than any step's"):
        traces.from_bytes(b"[" + b"[]," * 6_000_000 + b"[]]")


def paths(value, path=()):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in list(keys)[: 20 if isinstance(value, dict) else 3]:
        yield (*path, key)
        yield from paths(value[key], (*path, key))


def diagnosed_or_refused(content):
    try:
        cases = traces.from_bytes(content)
    except InputError as error:
        assert str(error).startswith(("Case ", "This is not", "The ", "A trace")), error
        assert len(str(error)) < 400
        return
    for case in cases:
        found = diagnose(case, effort=1e-4)
        starts = {"fits": "Fits", "inconclusive": "Too little", "departs": "No rules fit"}
        assert summary.headline(found).startswith(starts[found.verdict])
        assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["name"] == case.name


KEYS = st.sampled_from(
    ["cell", "synapses", "segments", "active", "columns", "params", "before", "²"]
)
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 80)
    | st.integers()
    | st.floats()
    | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.sampled_from(list(paths(CASE))), JSON)
def test_any_value_anywhere_is_diagnosed_or_refused(path, value):
    diagnosed_or_refused(changed(path, value))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.sampled_from([TEXT.encode(), VARIANTS["gzip"]]), st.data())
def test_damaged_bytes_are_diagnosed_or_refused(content, data):
    start = data.draw(st.integers(0, len(content)))
    end = data.draw(st.sampled_from([start, start + 1, start + 40, len(content)]))
    diagnosed_or_refused(content[:start] + data.draw(st.binary(max_size=3)) + content[end:])
