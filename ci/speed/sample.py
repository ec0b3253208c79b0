"""The 30 pairs on which opdiff is set against the obvious suite."""

UNARY = ("abs", "cos", "erf", "exp", "floor", "log1p", "sqrt", "tanh")
BINARY = ("add", "atan2", "maximum", "multiply")
ALONG_AN_AXIS = ("argmax", "cumsum", "sum")
PREFIXES = {"mindspore": "mindspore.ops", "paddle": "paddle"}

PAIRS = [(name, target) for name in (*UNARY, *BINARY, *ALONG_AN_AXIS) for target in PREFIXES]
ITEMS = [f"torch.{name}[{PREFIXES[target]}.{name}]" for name, target in PAIRS]
