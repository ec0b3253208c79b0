"""The optimizers that a plain gradient does not serve: LBFGS and SparseAdam."""

from opdiff.declare import OMIT, Array, Call, Draw, alone, case, helper, policy, port

from .trajectories import NO_GRADIENT, RATE, signed

helper("""
def $lib_minimised(make_optimizer, start, curvature):
    # In float64, so that rounding flips no stopping test. It is compared as float32.
    (x,) = $lib_trainable({"fc.weight": start.astype("float64")})
    optimizer = make_optimizer([x])
    def closure():
        values = $lib_numpy(x)
        $lib_clear_gradients(optimizer)
        $lib_backpropagate([x], [curvature * (values + values**3)])
        return $lib.asarray(np.sum(curvature * (values**2 / 2 + values**4 / 4)))
    weights = {}
    for count in range(1, 7):
        optimizer.step(closure)
        weights[f"step {count}"] = $lib_numpy(x).astype("float32")
    return weights
""")


@case(
    "torch.optim.LBFGS",
    "(params, curvature, lr=1, max_iter=20, max_eval=None, tolerance_grad=1e-7,"
    " tolerance_change=1e-9, history_size=100, line_search_fn=None)",
    script="$lib_minimised(lambda params: $api(params, $rest), params, curvature)",
    policy=policy.ACCUMULATED,
    no_gradient=NO_GRADIENT,
)
def lbfgs(draw: Draw) -> Call:
    shape = draw.pick("params.shape", {"is a matrix": (2, 3), "is a vector": alone((4,))})
    return Call(
        params=Array(signed(draw, "params", shape)),
        curvature=Array(draw.plain("curvature", "float32", shape, (0.5, 4.0)).data),
        lr=draw.pick("lr", [0.5, OMIT, alone(1)]),
        max_iter=draw.pick("max_iter", [4, alone(OMIT)]),
        max_eval=draw.pick("max_eval", [OMIT, 2]),
        tolerance_grad=draw.pick("tolerance_grad", [OMIT, alone(0.5)]),
        tolerance_change=draw.pick("tolerance_change", [OMIT, 0.05]),
        history_size=draw.pick("history_size", [OMIT, 2]),
        line_search_fn=draw.pick("line_search_fn", [OMIT, "strong_wolfe"]),
    )


port(
    "torch.optim.LBFGS",
    "paddle.optimizer.LBFGS",
    call="""
    def make_optimizer(params):
        return $api(parameters=params, $given(learning_rate=lr), $rest)
    paddle_minimised(make_optimizer, params, curvature)
    """,
)

helper("""
def torch_sparse_step(optimizer, tensors, gradients):
    tensors[0].grad = torch.tensor(gradients[0]).to_sparse(1)
    optimizer.step()
""")
helper("""
def mindspore_sparse_step(optimizer, tensors, gradients):
    # Outside graph mode an embedding's gradient is dense, and an optimizer takes no RowTensor.
    mindspore_train_step(optimizer, tensors, gradients)
""")
_SPARSE = """
def make_optimizer(params):
    return $api(params, {})
{lib}_trajectory(make_optimizer, params, gradients, None, {lib}_sparse_step)
"""


@case(
    "torch.optim.SparseAdam",
    "(params, gradients, lr=1e-3, betas=(0.9, 0.999), eps=1e-8)",
    script=_SPARSE.format("$rest", lib="$lib"),
    policy=policy.ACCUMULATED,
    no_gradient=NO_GRADIENT,
    constants={"params": "A table of embeddings is all that gets sparse gradients."},
)
def sparse_adam(draw: Draw) -> Call:
    steps, rows, width = 12, 4, 2
    gradients = signed(draw, "gradients", (steps, rows, width))
    gradients *= draw.pick("gradients.values", {"are near 1": 1, "are near 1e-7": 1e-7})
    if draw.pick("gradients.rows", {"cover every row": False, "leave out rows": True}):
        gradients[range(steps), draw.integers("unused", (steps,), rows)] = 0
    return Call(
        params={"embedding.weight": Array(signed(draw, "params", (rows, width)))},
        gradients=[Array(gradients)],
        lr=draw.pick("lr", [RATE, alone(OMIT)]),
        betas=draw.pick("betas", [OMIT, alone((0.8, 0.9))]),
        eps=draw.pick("eps", [OMIT, alone(1e-3)]),
    )


port(
    "torch.optim.SparseAdam",
    "mindspore.nn.LazyAdam",
    call=_SPARSE.format(
        "$given(learning_rate=lr, beta1=betas[0], beta2=betas[1]), $rest", lib="mindspore"
    ),
)
