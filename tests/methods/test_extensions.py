import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import NearestCentroid

from benchmark import Batch, Episodes
from benchmark.methods.basis import Basis
from benchmark.methods.centroid import Centroid
from benchmark.methods.ours import Ours
from benchmark.models.logistic import solve_logistic
from benchmark.plugins.contract import made_up_table
from benchmark.plugins.method import Setting


@pytest.mark.parametrize(("rows", "columns"), [(6, 15), (40, 3)])
def test_irls_with_fixed_weights_is_logistic_regression(rows, columns):
    rng = np.random.default_rng(0)
    x, y, penalties = (
        rng.normal(size=(rows, columns)),
        np.arange(rows) % 2.0,
        rng.uniform(0.2, 3, columns),
    )
    reference = LogisticRegression(fit_intercept=False, tol=1e-10).fit(x / np.sqrt(penalties), y)
    coef = solve_logistic(*map(torch.tensor, (x, y, penalties)), iterations=10)
    np.testing.assert_allclose(coef, reference.coef_[0] / np.sqrt(penalties), atol=1e-6)


def joint_network(kind, **options):
    method = Ours(width=8, **options)
    method.setting = Setting(kind=kind)
    torch.manual_seed(0)
    network = method.build().requires_grad_(False)
    for parameter in network.parameters():
        parameter += 0.3 * torch.randn_like(parameter)
    return network


def test_several_targets_are_equivariant_in_features_and_targets():
    network = joint_network("multi-target")
    x, y = torch.randn(1, 5, 4), torch.randn(1, 5, 3)
    fit = network(Batch(x, y, x))
    permuted = network(Batch(x[:, :, [2, 0, 3, 1]], y[:, :, [1, 2, 0]], x))
    torch.testing.assert_close(permuted["coef"], fit["coef"][:, [1, 2, 0]][:, :, [2, 0, 3, 1, 4]])
    assert fit["penalties"].log().std(1).min() > 1e-5
    scaled = np.c_[x[0], np.ones(5)] / fit["penalties"][0, 2].sqrt().numpy()
    expected = Ridge(1.0, fit_intercept=False).fit(scaled, y[0, :, 2]).predict(scaled)
    np.testing.assert_allclose(fit["values"][0, :, 2], expected, atol=1e-5)


@pytest.mark.parametrize("solver", ["least-squares", "irls"])
def test_renaming_the_classes_renames_the_scores(solver):
    network = joint_network("classification", solver=solver)
    x, y = torch.randn(1, 6, 4), torch.tensor([[0, 1, 2, 0, 1, 2]])
    logits, renamed = (
        network(Batch(x, labels, x, classes=3))["values"] for labels in (y, (y + 1) % 3)
    )
    torch.testing.assert_close(renamed, logits.roll(1, 2))


@pytest.mark.parametrize("family", ["polynomial", "learned"])
def test_a_basis_models_named_terms_give_its_predictions(family):
    method = Basis(family=family, steps=3, width=8)
    method.meta_fit([made_up_table(0, 3)], [made_up_table(1, 2)])
    x, y = made_up_table(2, 2).X[None, :9].astype(float), np.arange(5.0)[None]
    answer = method.predict_episodes(Episodes(x[:, :5], y, x[:, 5:]))
    rows = pd.DataFrame(x[0, 5:], columns=["age", "dose"])
    terms = [rows.eval(name.replace("^", "**")) for name in method.terms(list(rows))]
    np.testing.assert_allclose(
        answer.coef[0, :-1] @ terms + answer.coef[0, -1], answer.values[0], atol=1e-3
    )
    if family == "learned":
        assert (method.network_.basis.slope != 1).all()


def test_centroid_equals_scikit_learn():
    X, y = np.random.default_rng(0).normal(size=(60, 4)), np.arange(9) % 3
    expected = NearestCentroid().fit(X[:9], y).predict(X[9:])
    np.testing.assert_array_equal(Centroid().fit_support(X[:9], y).predict(X[9:]), expected)


def with_settings(bench, settings, change):
    folder = bench.folder / "suite"
    folder.mkdir()
    for file in sorted(bench.tables.iterdir())[:4]:
        change(pd.read_parquet(file)).to_parquet(folder / file.name)
    (folder / "suite.yaml").write_text(settings)
    return ["--suite", folder, "--splits", "1"]


def test_a_folder_of_classes_is_scored_by_accuracy_and_log_loss(bench):
    flags = with_settings(
        bench, "class: y", lambda t: t.assign(y=np.where(t["x0"] > 0, "hi", "lo"))
    )
    assert "rarest class" in bench.run("majority", *flags, "--shots", "25", status=2).stderr
    assert "cannot run on" in bench.run("ridge", *flags, status=2).stderr
    table = bench.run(
        "irls[steps=2],logistic,gb+,majority", *flags, "--shots", "8", "--show", "error,log_loss"
    )
    means = bench.scores().pivot_table("value", "method", "metric")
    assert means.loc["majority"].tolist() == pytest.approx([0.5, np.log(2)])
    assert (means["accuracy"].drop("majority") > 0.7).all()
    assert "Chance is 0.500" in table.stdout
    assert "Test log loss" in table.stdout


def test_a_folder_with_several_targets_fits_them_together_or_alone(bench):
    flags = with_settings(bench, "target: [y, z]", lambda table: table.assign(z=-table["y"]))
    bench.run("ours[steps=2],alone[steps=2],zero", *flags, "--queries", "all", "--export")
    episodes = pd.read_parquet(bench.folder / "out/export/episodes.parquet")
    for method in ("ours[steps=2]", "alone[steps=2]"):
        both = episodes[episodes["method"] == method]["predictions"].iloc[0].reshape(-1, 2)
        assert np.corrcoef(both.T)[0, 1] < -0.99
    zero = episodes.merge(bench.scores()).query("method == 'zero'").iloc[0]
    y = pd.read_parquet(bench.tables / f"{zero['dataset']}.parquet")["y"]
    assert zero["value"] == pytest.approx(
        ((y - y.mean())[zero["query_rows"]] ** 2).mean() / y.var(ddof=0)
    )
