"""Which pairs there are, and what is derived for them."""

import pytest

from opdiff.catalogue.claims import read_claims
from opdiff.catalogue.forms import surface_of
from opdiff.catalogue.model import Case, Pair, Port
from opdiff.catalogue.pairs import all_rows
from opdiff.catalogue.signature import parse_signature
from opdiff.declare import OMIT, Call
from opdiff.programs.binding import Installed
from opdiff.programs.spellings import naming
from opdiff.record.health import REJECTED, weaknesses
from opdiff.record.model import PairResult
from opdiff.run.entries import blank_result
from opdiff.search.parameters import unvaried
from opdiff.search.space import Space

NEWEST = "paconvert-2026-07"
ROWS = {row.name: row for row in all_rows()}


def test_every_claim_is_in_exactly_one_row():
    listed = [claim for row in ROWS.values() for claim in row.claims]
    assert len(ROWS) == len(all_rows())
    assert sorted(map(repr, listed)) == sorted(map(repr, read_claims()))


@pytest.mark.parametrize("area", ["functions", "layers", "training", "vision", "platform"])
def test_no_row_of_the_area_is_left_without_a_case_or_a_reason(area):
    rows = [row for row in ROWS.values() if any(claim.area == area for claim in row.claims)]
    assert len(rows) > 100
    lacking = [row for row in rows if not isinstance(row, Pair) and not row.exclusion]
    # The newest table lists names that only Paddle's development branch has.
    assert [row.name for row in lacking if {c.source for c in row.claims} != {NEWEST}] == []


def test_aliases_methods_and_in_place_forms_share_one_case():
    names = ("torch.arccos[paddle.acos]", "torch.Tensor.acos_[paddle.Tensor.acos_]")
    assert {ROWS[name].case for name in names} == {ROWS["torch.acos[paddle.acos]"].case}


def test_a_lookalike_is_marked_as_undocumented():
    result = blank_result(ROWS["torch.sin[mindspore.numpy.sin]"], "agrees")
    assert (result.undocumented, result.claims, result.surface) == (True, [], "mindspore.numpy")
    assert not blank_result(ROWS["torch.sin[paddle.sin]"], "agrees").undocumented


@pytest.mark.parametrize(
    ("api", "surface"),
    [
        ("mindspore.mint.nn.functional.relu", "mindspore.mint"),
        ("paddle.compat.nn.functional.pad", "paddle.compat"),
        ("paddle.nn.functional.pad", "paddle"),
    ],
)
def test_surfaces(api, surface):
    assert surface_of(api, api.partition(".")[0]) == surface


@pytest.mark.parametrize(
    ("api", "code"),
    [("paddle.flip", "paddle.flip(input, 1)"), ("paddle.Tensor.flip", "input.flip(1)")],
)
def test_one_template_serves_a_function_and_its_method(api, code):
    assert naming("$api(input, 1)", api) == code


def unvaried_in(signature, **options):
    def generate(draw):
        picked = {name: draw.pick(name, menu) for name, menu in options.items()}
        return Call(input=draw.tensor("input"), **picked)

    case = Case(("torch.f",), "", parse_signature(signature), generate)
    pair = Pair("torch.f", "paddle", "paddle.f", (), case=case, port=Port())
    torch = Installed(True, hinted=["input", "dim", "stable", "out"])
    return unvaried(pair, Space(case, 0), torch, Installed(True, positions=["x", "axis", "out"]))


def test_a_shared_parameter_must_be_varied_and_left_out():
    assert unvaried_in("(input, dim=0)", dim=[OMIT, 1]) == []
    assert unvaried_in("(input)") == ["dim"]
    assert unvaried_in("(input, dim=0)", dim=[OMIT]) == ["dim"]
    assert unvaried_in("(input, dim=0)", dim=[0, 1]) == ["dim"]


@pytest.mark.parametrize(("rejected", "is_weak"), [(40, False), (60, True)])
def test_a_case_that_torch_mostly_rejects_is_weak(rejected, is_weak):
    names = {"torch_api": "torch.f", "target": "torch", "target_api": "torch.f"}
    pair = PairResult(**names, status="agrees", compared=50, notes={REJECTED: rejected})
    assert bool(weaknesses(pair)) == is_weak
