"""The options of a run, declared once for `opdiff run` and for pytest. Imports nothing heavy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    name: str
    metavar: str
    help: str
    repeats: bool = False


OPTIONS = (
    Option("target", "T", "mindspore, paddle or torch. Default: the first two.", repeats=True),
    Option("api", "GLOB", "Only the torch APIs that match, such as 'torch.arg*'.", repeats=True),
    Option("profile", "NAME", "ci (the default) is repeatable; nightly also explores."),
    Option("device", "D", "cpu, cuda or ascend. Default: the best that each target has."),
    Option("python", "T=PATH", "The interpreter of a target, or of 'reference'.", repeats=True),
    Option("seed", "N", "Seeds the inputs. Default: 0."),
    Option("shard", "I/N", "Run only the Ith of N parts of the suite."),
    Option("out", "DIR", "Where results.json and index.html go. Default: reports/latest."),
    Option("baselines", "DIR", "Searched before the shipped ones. Default: reports/baselines."),
)
