import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from benchmark import BenchError, FewShotRegressor
from benchmark.methods.mlh import MLH
from benchmark.methods.ours import Ours
from benchmark.methods.unrolled import Unrolled
from benchmark.plugins.contract import made_up_table
from benchmark.plugins.method import Setting

X, Y = load_diabetes(return_X_y=True, scaled=False)  # not among the training tables


def test_it_passes_scikit_learns_checks():
    results = check_estimator(FewShotRegressor(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("rows", [5, 10, 30, 200])
def test_error_and_coverage_on_a_real_table(rows):
    rng, scores = np.random.default_rng(0), []
    for _ in range(30):
        seen, new = np.split(rng.permutation(len(Y)), [rows])
        ours = FewShotRegressor().fit(X[seen], Y[seen])
        ridge = make_pipeline(StandardScaler(), RidgeCV()).fit(X[seen], Y[seen])
        low, high = ours.predict_interval(X[new]).T
        predictions = (ours.predict(X[new]), ridge.predict(X[new]), Y[seen].mean())
        covered = np.mean((low <= Y[new]) & (Y[new] <= high))
        scores.append([*(np.mean((values - Y[new]) ** 2) for values in predictions), covered])
    ours, ridge, mean, covered = np.mean(scores, 0)
    assert ours < min(1.02 * ridge, mean)
    assert 0.84 < covered < 0.96


@pytest.mark.parametrize("unit", [1e-150, 1e3, 1e150])
def test_units_change_nothing(unit):
    plain = FewShotRegressor().fit(X[:6], Y[:6])
    other = FewShotRegressor().fit((X[:6] + 273) * unit, (Y[:6] - 32) * unit)
    np.testing.assert_allclose(other.coef_, plain.coef_, rtol=1e-3)
    np.testing.assert_allclose(other.penalties_, plain.penalties_, rtol=1e-3)
    np.testing.assert_allclose(other.coef_interval(), plain.coef_interval(), rtol=1e-3)
    interval = other.predict_interval((X[6:9] + 273) * unit) / unit + 32
    np.testing.assert_allclose(interval, plain.predict_interval(X[6:9]), rtol=1e-3)


@pytest.mark.parametrize("rows", [60, 5000])
def test_many_exact_rows_give_the_true_line_and_it_is_followed_far(rows):
    x = np.random.default_rng(0).normal(10, [1, 100, 0.01], size=(rows, 3))
    fit = FewShotRegressor().fit(x, x @ [2, -0.03, 0] + 5)
    np.testing.assert_allclose(fit.coef_ * [1, 100, 0.01], [2, -3, 0], atol=0.02)
    np.testing.assert_allclose(fit.predict([[100, 10, 10]]), 204.7, rtol=0.01)


def test_a_thousand_features_of_a_few_factors():
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(340, 3))
    x = factors @ rng.normal(size=(3, 1000)) + rng.normal(size=(340, 1000))
    y = factors[:, 0] + 0.3 * rng.normal(size=340)
    assert FewShotRegressor().fit(x[:40], y[:40]).score(x[40:], y[40:]) > 0.7


def test_a_frames_equation_can_be_followed_by_hand():
    frame = pd.DataFrame(
        {
            "id": [11, 12, 13, 14, 15, 16],
            "size": [1.0, 2, None, 4, 5, 8],
            "soil": ["clay", "sand", "clay", None, "clay", "sand"],
            "same": 3,
        }
    )
    fit = FewShotRegressor().fit(frame, [10, 9, 14, 15, 17, 16])
    assert list(fit.features_) == ["id", "size", "soil=clay", "soil=sand", "same"]
    assert fit.left_out_ == {"id": "identifier"}
    assert fit.coef_[0] == fit.coef_[4] == 0 < fit.coef_[1]
    assert np.isinf(fit.penalties_).tolist() == [True, False, False, False, True]
    new = pd.DataFrame({"id": 1, "size": [3, None], "soil": ["peat", "sand"], "same": 9})
    by_hand = np.array([[1, 3, 0, 0, 9], [1, 4, 0, 1, 9]]) @ fit.coef_ + fit.intercept_
    np.testing.assert_allclose(fit.predict(new), by_hand)


def test_several_targets_are_each_fitted_as_if_alone():
    both = FewShotRegressor().fit(X[:7, 1:], np.column_stack([Y, X[:, 0]])[:7])
    alone = FewShotRegressor().fit(X[:7, 1:], X[:7, 0])
    np.testing.assert_allclose(both.coef_interval()[1], alone.coef_interval())
    np.testing.assert_allclose(
        both.predict_interval(X[:, 1:])[:, 1], alone.predict_interval(X[:, 1:])
    )


def test_numbers_can_be_declared_labels():
    fit = FewShotRegressor(categorical=[0]).fit([[1, 2], [3, 1], [1, 5]], [1, 2, 3])
    assert list(fit.features_) == ["x0=1", "x0=3", "x1"]


def test_unlabelled_rows_lower_the_error():
    rng, gains = np.random.default_rng(0), []
    for _ in range(40):
        seen = rng.choice(len(Y), 4, False)
        alone, helped = (FewShotRegressor().fit(X[seen], Y[seen], more) for more in (None, X))
        gains.append(helped.score(X, Y) - alone.score(X, Y))
    assert np.mean(gains) > 0.01


def test_a_wild_feature_is_held_within_bounds_and_widens_the_interval():
    fit = FewShotRegressor().fit([[0.0], [0.001], [0.003], [0.002]], [1, 2, 3, 4])
    assert fit.predict([[500]]) == fit.bounds_[1] < 20
    assert np.ptp(fit.predict_interval([[500]])) > 100 * np.ptp(fit.predict_interval([[0.002]]))
    assert fit.set_params(clip=False).predict([[500]]) > 1000


@pytest.mark.parametrize(
    ("x", "y", "expected"), [([[1], [2]], [7, 7], 7), ([[1], [1], [1]], [1, 2, 3], 2)]
)
def test_rows_without_information_give_about_the_mean(x, y, expected):
    assert FewShotRegressor().fit(x, y).predict([[50]]) == pytest.approx(expected, abs=0.2)


def saved(tmp_path, method, scale="support"):
    method.setting = Setting(target_scale=scale)
    method.meta_fit([made_up_table(0, 3)], [made_up_table(1, 4)])
    (tmp_path / "model").write_bytes(method.checkpoint_)
    return tmp_path / "model"


@pytest.mark.parametrize("method", [Ours(steps=2), Unrolled(steps=2)])
def test_a_users_model_answers_as_it_does_in_the_benchmark(tmp_path, method):
    fit = FewShotRegressor(model=saved(tmp_path, method), clip=False).fit(X[:8], Y[:8])
    scaler, mean, scale = StandardScaler().fit(X[:8]), Y[:8].mean(), Y[:8].std()
    x = scaler.transform(X[:8])
    method.fit_support(x, (Y[:8] - mean) / scale, x if method.reads_unlabelled else None)
    expected = method.predict(scaler.transform(X[8:])) * scale + mean
    np.testing.assert_allclose(fit.predict(X[8:]), expected, rtol=1e-3)
    low, high = fit.predict_interval(X[8:]).T
    assert np.mean((low < Y[8:]) & (high > Y[8:])) > 0.7


def test_unsuitable_models_are_named(tmp_path):
    with pytest.warns(UserWarning, match="--target-scale support"):
        FewShotRegressor(model=saved(tmp_path, Ours(steps=1), "table")).fit(X[:4], Y[:4])
    with pytest.raises(BenchError, match="linear model"):
        FewShotRegressor(model=saved(tmp_path, MLH(steps=1))).fit(X[:4], Y[:4])
    with pytest.raises(BenchError, match="Cannot read the model"):
        FewShotRegressor(model=tmp_path / "absent").fit(X[:4], Y[:4])


def test_bad_input_is_refused_with_its_cause():
    with pytest.raises(BenchError, match="at least 2 rows"):
        FewShotRegressor().fit(X[:1], Y[:1])
    with pytest.raises(BenchError, match="'x1' has an infinite value"):
        FewShotRegressor().fit([[1, 2], [3, np.inf]], [1, 2])
    with pytest.raises(BenchError, match="between 0 and 1"):
        FewShotRegressor().fit(X[:4], Y[:4]).predict_interval(X[:1], 90)
