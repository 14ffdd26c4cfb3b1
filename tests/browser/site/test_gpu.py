"""WebGL is prepared out of the way, from few shaders. Software WebGL poses as a real card here."""

import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.special import expit, softmax

POSE = (Path(__file__).parents[1] / "pose_as_gpu.js").read_text()
COUNT_SHADERS = "window.shaders = 0; new BroadcastChannel('shaders').onmessage = () => shaders++"
FEW_SHADERS = 12
"""The two shared ones, those that read results back, and one a batch size for each rare operation."""
LONGER_THAN_THE_PAUSE_MS = 1500
LAB = "#/lab?symbol=^GSPC&from=sample"


@pytest.fixture
def page(new_page):
    def pose(route):
        route.fulfill(body=POSE + route.fetch().text(), content_type="text/javascript")

    page = new_page(reduced_motion="reduce")
    page.context.route(re.compile(r"\.worker-.*\.js"), pose)
    page.add_init_script(COUNT_SHADERS)
    return page


def show(page, symbol):
    page.evaluate(f"location.hash = '/forecast?from=sample&symbol={symbol}'")
    expect(page.locator("[aria-busy=false] h1")).to_contain_text(symbol)
    page.get_by_text("ranges have").wait_for()


def test_no_shader_is_linked_until_a_visit_has_had_its_answer_and_asks_for_more(page, site):
    footer = page.locator("[data-gpu]")
    page.goto(site)
    page.get_by_text("ranges have").wait_for()
    page.wait_for_timeout(LONGER_THAN_THE_PAUSE_MS)

    assert page.evaluate("shaders") == 0
    expect(footer).to_contain_text("Running on the processor, with WebAssembly.")

    show(page, "KO")
    expect(footer).to_have_attribute("data-gpu", "ready")
    assert 0 < page.evaluate("shaders") <= FEW_SHADERS

    show(page, "MSFT")
    expect(footer).to_have_attribute("data-running-on", "wasm")  # A GPU in software is far slower.


def test_the_labs_first_fit_waits_for_no_shader_and_later_ones_use_the_gpu(page, site):
    status = page.get_by_role("region", name="Result").get_by_role("status")
    page.add_init_script(
        "new MutationObserver(() => document.querySelector('[data-trained-on][aria-busy=false]')"
        " && (window.byFirstFit ??= shaders)).observe(document, {subtree: true, attributes: true})"
    )
    page.goto(f"{site}{LAB}")
    expect(status).to_have_text("Trained for 30 epochs on WebAssembly.")
    assert page.evaluate("byFirstFit") == 0
    errors = [float(text) for text in page.locator(".lab-errors dt + dd").all_inner_texts()]

    expect(page.locator("[data-gpu]")).to_have_attribute("data-gpu", "ready")
    linked = page.evaluate("shaders")
    page.get_by_role("button", name="Train").click()
    expect(status).to_have_text("Trained for 30 epochs on WebGL.")
    again = [float(text) for text in page.locator(".lab-errors dt + dd").all_inner_texts()]
    assert again == pytest.approx(errors, rel=1e-4)
    assert page.evaluate("shaders") == linked

    page.get_by_text("Speed settings").click()
    page.get_by_label("Run on").select_option("Processor")
    page.get_by_role("button", name="Train").click()
    expect(status).to_have_text("Trained for 30 epochs on WebAssembly.")


def test_a_visitors_choice_outranks_the_address_and_is_remembered(page, site):
    footer = page.locator("[data-gpu]")
    page.goto(f"{site}?backend=wasm#/forecast?from=sample&symbol=KO&model=walk")
    expect(page.get_by_label("Run on")).to_have_value("wasm")

    page.get_by_text("Speed settings").click()
    page.get_by_label("Run on").select_option("Graphics card")
    page.reload()
    expect(footer).to_have_attribute("data-gpu", "ready")
    page.evaluate("location.hash = '/forecast?from=sample&symbol=JPM&model=walk'")

    expect(footer).to_contain_text("Running on the graphics card, with WebGL.")


def strided(begin, end, strides, **masks):
    unset = dict.fromkeys(["beginMask", "endMask", "ellipsisMask", "newAxisMask", "shrinkAxisMask"], 0)
    return {"begin": begin, "end": end, "strides": strides} | unset | masks


def kernel_cases():
    """Each is a kernel's name, inputs and attributes, and NumPy's result."""
    random = np.random.default_rng(0)
    x, row, long, other, taps = (
        random.normal(size=shape) for shape in [(2, 3, 5), (3, 1), (3, 700), (2, 4, 3), (1, 2, 5, 4)]
    )
    one, two, wide = {"x": x}, {"a": x, "b": row}, {"x": 30 * x}
    windows = np.stack([x[:, :-1], x[:, 1:]], 2)
    plain = {"strides": [1, 1], "dilations": [1, 1], "pad": "valid", "dataFormat": "NHWC"}
    return [
        ("Sub", two, {}, x - row),
        ("RealDiv", two, {}, x / row),
        ("Minimum", two, {}, np.minimum(x, row)),
        ("Greater", two, {}, x > row),
        ("Tanh", wide, {}, np.tanh(30 * x)),
        ("Sigmoid", wide, {}, expit(30 * x)),
        ("Softplus", wide, {}, np.logaddexp(0, 30 * x)),
        ("Softmax", {"logits": 30 * x}, {"dim": 2}, softmax(30 * x, 2)),
        ("AddN", [x, x, x], {}, 3 * x),
        ("Slice", one, {"begin": [1, 1, 2], "size": [1, -1, 2]}, x[1:, 1:, 2:4]),
        ("StridedSlice", one, strided([0, -1, -1], [2, 0, 0], [1, 1, -2], shrinkAxisMask=2), x[:, -1, :0:-2]),
        (
            "StridedSlice",
            one,
            strided([0, 0], [0, 0], [1, -1], ellipsisMask=1, beginMask=2, endMask=2),
            x[..., ::-1],
        ),
        ("SplitV", one, {"numOrSizeSplits": [1, -1], "axis": -1}, np.split(x, [1], -1)),
        ("Unpack", {"value": x}, {"axis": -2}, list(x.swapaxes(0, 1))),
        ("Concat", [row, long, row], {"axis": -1}, np.hstack([row, long, row])),
        ("Pack", [x, -x], {"axis": 1}, np.stack([x, -x], 1)),
        (
            "PadV2",
            {"x": row},
            {"paddings": [[1, 0], [2, 3]], "constantValue": 7},
            np.pad(row, [(1, 0), (2, 3)], constant_values=7),
        ),
        ("Transpose", one, {"perm": [2, 0, 1]}, x.transpose(2, 0, 1)),
        ("Sum", {"x": long}, {"axis": None, "keepDims": False}, long.sum()),
        ("Mean", one, {"axis": 1, "keepDims": True}, x.mean(1, keepdims=True)),
        ("Max", {"x": long - 9}, {"reductionIndices": -1, "keepDims": False}, long.max(1) - 9),
        ("BatchMatMul", {"a": long, "b": long}, {"transposeA": False, "transposeB": True}, long @ long.T),
        (
            "BatchMatMul",
            {"a": x, "b": row},
            {"transposeA": True, "transposeB": False},
            x.swapaxes(1, 2) @ row,
        ),
        (
            "_FusedMatMul",
            {"a": other, "b": x, "bias": x[0, 0]},
            {"activation": "relu"},
            np.maximum(other @ x + x[0, 0], 0),
        ),
        (
            "Conv2D",
            {"x": x[:, None], "filter": taps},
            plain,
            np.einsum("bwtc,tcf->bwf", windows, taps[0])[:, None],
        ),
    ]


RUN_KERNEL = """([name, given, attributes]) => {
  const inputs = Array.isArray(given) ? [] : {};
  for (const [key, { values, shape }] of Object.entries(given))
    inputs[key] = _tfengine.makeTensor(new Float32Array(values), shape);
  const outputs = [_tfengine.runKernel(name, inputs, attributes)].flat();
  return outputs.map((output) => ({ shape: output.shape, values: [...output.dataSync()] }));
}"""


def test_forced_webgl_runs_the_model_and_every_common_operation_on_a_few_shaders(page, site):
    def flat(array):
        return {"values": array.ravel().tolist(), "shape": list(array.shape)}

    page.goto(f"{site}?backend=webgl")
    page.get_by_text("ranges have").wait_for()
    expect(page.locator("[data-gpu]")).to_have_attribute("data-running-on", "webgl")
    assert 0 < page.evaluate("shaders") <= FEW_SHADERS

    (engine,) = (worker for worker in page.workers if "engine.worker" in worker.url)
    for name, inputs, attributes, expected in kernel_cases():
        given = [*map(flat, inputs)] if isinstance(inputs, list) else {k: flat(v) for k, v in inputs.items()}
        outputs = engine.evaluate(RUN_KERNEL, [name, given, attributes])
        for output, wanted in zip(
            outputs, expected if isinstance(expected, list) else [expected], strict=True
        ):
            assert tuple(output["shape"]) == wanted.shape, name
            np.testing.assert_allclose(output["values"], wanted.ravel(), rtol=1e-4, atol=2e-5, err_msg=name)
    assert page.evaluate("shaders") <= FEW_SHADERS
