import numpy as np
import pytest


@pytest.mark.slow
def test_equal_constants_and_equal_work_are_kept_once_and_outputs_keep_their_names(tmp_path):
    from tfjs_bundler.sharing import share_repeats

    constants = {"one": [1.0], "two": [2.0], "one_again": [1.0]}
    work = {"a": ["x", "one"], "b": ["x", "one_again"], "c": ["b:0", "two"], "y": ["x", "one"]}
    nodes = [{"name": "x", "op": "Placeholder"}, {"name": "z", "op": "Placeholder"}]
    nodes += [{"name": name, "op": "Const"} for name in constants]
    nodes += [{"name": name, "op": "Mul", "input": inputs} for name, inputs in work.items()]
    weights = [{"name": name, "shape": [1], "dtype": "float32"} for name in constants]
    np.array([*constants.values()], "<f4").tofile(tmp_path / "stored.bin")
    graph = {
        "signature": {"outputs": {"result": {"name": "y:0"}}},
        "modelTopology": {"node": nodes},
        "weightsManifest": [{"paths": ["stored.bin"], "weights": weights}],
    }

    share_repeats(graph, tmp_path)

    assert [node["name"] for node in nodes] == ["x", "z", "one", "two", "a", "c", "y"]
    assert nodes[5]["input"] == ["a:0", "two"]
    (file,) = tmp_path.iterdir()
    assert graph["weightsManifest"] == [{"paths": [file.name], "weights": weights[:2]}]
    assert np.fromfile(file, "<f4").tolist() == [1, 2]
