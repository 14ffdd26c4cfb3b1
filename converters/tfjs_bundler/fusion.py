"""TensorFlow takes any `b` in `x @ w + b` for a bias. TF.js's WebAssembly back end wants a vector."""

import base64
from typing import Any


def unfuse_odd_biases(graph: dict[str, Any]) -> None:
    """In a `model.json`, give each such product its sum and its activation back as nodes of their own."""
    ranks = {one["name"]: len(one["shape"]) for group in graph["weightsManifest"] for one in group["weights"]}
    nodes = graph["modelTopology"]["node"]
    for node in list(nodes):
        if node["op"] != "_FusedMatMul" or ranks.get(node["input"][2]) == 1:
            continue
        attr, (left, right, bias, *others) = node["attr"], node["input"]
        product, total = f"{node['name']}/product", f"{node['name']}/sum"
        _, *activation = (base64.b64decode(op).decode() for op in attr["fused_ops"]["list"]["s"])
        nodes.append({"name": product, "op": "MatMul", "input": [left, right], "attr": attr})
        nodes.append({"name": total, "op": "AddV2", "input": [product, bias]})
        alpha = {"alpha": attr["leakyrelu_alpha"]} if activation == ["LeakyRelu"] else {}
        node.update(op=activation[0] if activation else "Identity", input=[total, *others], attr=alpha)
