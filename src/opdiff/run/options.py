"""The options of a run, declared once for `opdiff run` and for pytest. Imports nothing heavy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    name: str
    metavar: str
    help: str
    repeats: bool = False

    @property
    def is_flag(self) -> bool:
        return not self.metavar


OPTIONS = (
    Option("target", "T", "mindspore, paddle or torch. Default: the first two.", repeats=True),
    Option("api", "GLOB", "Only the torch APIs that match, such as 'torch.arg*'.", repeats=True),
    Option("cases", "PATH", "Your own cases: a folder, a file or a package.", repeats=True),
    Option("profile", "NAME", "ci (the default) checks; full also searches; nightly explores too."),
    Option("device", "D", "cpu, cuda or ascend. Default: the best that each target has."),
    Option("mode", "M", "eager (the default), or compiled: a smaller plan under the target's JIT."),
    Option("python", "T=PATH", "The interpreter of a target, or of 'reference'.", repeats=True),
    Option("seed", "N", "Searches with this seed. Default: 0, or for nightly the date."),
    Option("budget", "TIME", "Start no more pairs after this long, such as 45m or 2h."),
    Option(
        "since", "DIR", "Replay the findings of that run, to prove which are fixed.", repeats=True
    ),
    Option("shard", "I/N", "Run only the Ith of N parts of the suite."),
    Option("out", "DIR", "Where results.json and index.html go. Default: reports/latest."),
    Option("resume", "", "Keep the pairs that the run in the output folder had finished."),
    Option("baselines", "DIR", "Searched before the shipped ones. Default: reports/baselines."),
)
