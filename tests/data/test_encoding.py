from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, scale

from benchmark.data.encoding import Encoder, make_table
from benchmark.errors import BenchError

ROWS = range(40)


def test_encoding_equals_scikit_learns():
    rng = np.random.default_rng(0)
    numbers = rng.normal(50, 9, (40, 3))
    numbers[rng.random((40, 3)) < 0.2] = np.nan
    colours = rng.choice(np.array(["red", "green", "blue", np.nan], object), (40, 1))
    y = rng.normal(7, 2, 40)
    frame = pd.DataFrame(numbers, columns=list("abc")).assign(colour=colours[:, 0], y=y)

    table = make_table("t", frame, "y")

    filled = SimpleImputer(strategy="most_frequent").fit_transform(colours)
    one_hot = OneHotEncoder(sparse_output=False).fit_transform(filled)
    expected = np.hstack([scale(SimpleImputer().fit_transform(numbers)), one_hot])
    np.testing.assert_allclose(table.X, expected, atol=1e-6)
    np.testing.assert_allclose(table.y, scale(y), atol=1e-6)
    assert table.features == ("a", "b", "c", "colour=blue", "colour=green", "colour=red")
    assert list(table.numeric) == [True] * 3 + [False] * 3


def test_new_rows_with_gaps_and_unseen_levels():
    seen = pd.DataFrame({"floor": [1, 2, 2], "x": [1.0, 3.0, 2.0], "same": [5, 5, 5]})
    encoder = Encoder(categorical=["floor"]).fit(seen)
    new = pd.DataFrame({"floor": [1.0, np.nan, 9.0], "x": [None, None, None], "same": [9, 5, 1]})
    assert encoder.transform(new).tolist() == [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]]
    with pytest.raises(BenchError, match=r"'x' must hold numbers.*'big'"):
        encoder.transform(new.assign(x="big"))


def test_means_and_scales_take_coefficients_back_to_the_users_units():
    raw = np.random.default_rng(0).normal([1e4, 0], [300, 1e-3], (9, 2))
    encoder = Encoder().fit(pd.DataFrame(raw))
    design = np.column_stack([encoder.transform(pd.DataFrame(raw)), np.ones(9)])
    *coef, intercept = np.linalg.lstsq(design, raw @ [2, -50] + 7)[0]
    coef = coef / encoder.scales_
    np.testing.assert_allclose([*coef, intercept - coef @ encoder.means_], [2, -50, 7], rtol=1e-6)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0.1 + 0.2, 0.3], [0, 0]),
        (np.array([1, 1 + 2**-23], np.float32), [0, 0]),
        ([1.7e9, 1.7e9 + 1], [-1, 1]),
        ([1e-200, 3e-200], [-1, 1]),
        ([1e200, 3e200], [-1, 1]),
        (np.array([0, 255], np.uint8), [-1, 1]),
        ([Decimal("1.5"), Decimal("2.5")], [-1, 1]),
    ],
)
def test_only_rounding_counts_as_constant(values, expected):
    frame = pd.DataFrame({"x": values})
    np.testing.assert_allclose(Encoder().fit(frame).transform(frame)[:, 0], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("who", [f"P{i}" for i in ROWS], "identifier"),
        ("who", pd.Categorical([f"P{i}" for i in ROWS]), "identifier"),
        ("PassengerId", [7 * i for i in ROWS], "identifier"),
        ("subject", list(ROWS), "identifier"),
        ("store_id", [i % 3 for i in ROWS], "category"),
        ("week", list(ROWS), "numeric"),
        ("NO", [3 * i for i in ROWS], "numeric"),
        ("acid", [i / 2 for i in ROWS], "numeric"),
        ("when", pd.date_range("2024", periods=40), "date"),
        ("when", ["2024-01-31", "2024-02-01"] * 20, "date"),
        ("when", ["31.01.2024", "1/2/24 10:30"] * 20, "date"),
        ("when", ["Jan 31, 2024", "1 February 2024"] * 20, "date"),
        ("when", [20240131, 20240201] * 20, "date"),
        ("Sale date", [45322, 45323] * 20, "date"),
        ("month", ["Jan", "Feb"] * 20, "category"),
        ("remark", [f"the pump was loud on day {i}" for i in ROWS], "free text"),
        ("town", [f"T{i % 300}" for i in range(900)], "over 200 levels"),
        ("tags", [[i] for i in ROWS], "identifier"),
        ("flag", [True, False], "category"),
        ("flag", [True, False, None], "category"),
        ("size", ["1.5", "2", None], "numeric"),
        ("size", pd.array([1, None, 3], "Int64"), "numeric"),
        ("gone", [None, None], "empty"),
    ],
)
def test_column_roles(name, values, role):
    assert Encoder().fit(pd.DataFrame({name: values})).roles_[name] == role


def test_trusted_types_keep_wide_categories_up_to_the_limit():
    frame = pd.DataFrame({"nation": [f"N{i}" for i in range(2001)]})
    assert len(Encoder(trust_types=True).fit(frame.head(300)).features_) == 300
    with pytest.raises(BenchError, match=r"2,001 encoded features.*'nation'"):
        Encoder(trust_types=True).fit(frame)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([1, 2, 3], [0.3, 0.1 + 0.2, 0.3], "'y' is constant"),
        ([1, 2, 3], ["a", "b", "a"], "'y' must hold numbers"),
        ([1, 2, 3], pd.Categorical([0, 1, 0]), "'y' must hold numbers"),
        ([1, 2, 3], [1, None, None], "'y' has fewer than two"),
        ([1, 2, 3], [1, np.inf, 2], "'y' has an infinite value.*row 2"),
        ([1, 2, -np.inf], [1, 2, 3], "'x' has an infinite value.*row 3"),
        ([1, 2, "many"], [1, 2, 3], "'x' holds numbers, but also 'many'"),
        (["Ann", "Bob", "Eve"], [1, 2, 3], "No feature is left.*'x'.*identifier"),
    ],
)
def test_unusable_tables_are_refused(x, y, message):
    with pytest.raises(BenchError, match=message):
        make_table("t", pd.DataFrame({"x": x, "y": y}), "y")


def test_rows_without_a_target_are_dropped_and_the_frame_is_untouched():
    frame = pd.DataFrame({"x": [1.0, 99.0, 3.0], "y": [10, np.nan, 20]})
    before = frame.copy()
    table = make_table("t", frame, "y")
    assert (table.X.tolist(), table.y.tolist()) == ([[-1], [1]], [-1, 1])
    pd.testing.assert_frame_equal(frame, before)
