import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from benchmark import FewShotClassifier


def test_it_passes_scikit_learns_checks():
    results = check_estimator(FewShotClassifier(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("load", [load_breast_cancer, load_wine])
def test_three_rows_a_class_do_about_as_well_as_logistic_regression(load):
    X, y = load(return_X_y=True)
    rng, scores = np.random.default_rng(0), []
    for _ in range(15):
        seen = np.concatenate([rng.choice(np.flatnonzero(y == k), 3, False) for k in set(y)])
        for model in (FewShotClassifier(), make_pipeline(StandardScaler(), LogisticRegression())):
            model.fit(X[seen], y[seen])
            scores.append([model.score(X, y), log_loss(y, model.predict_proba(X))])
    ours, logistic = np.reshape(scores, (-1, 2, 2)).mean(0)
    assert ours[0] > logistic[0] - 0.02
    assert ours[1] < logistic[1] + 0.1


def test_the_names_and_order_of_the_classes_do_not_matter():
    X, y = (array[17:23] for array in load_breast_cancer(return_X_y=True))
    first, second = (FewShotClassifier().fit(X, np.take(n, y)) for n in (["a", "b"], ["z", "b"]))
    np.testing.assert_allclose(first.predict_proba(X), second.predict_proba(X)[:, ::-1], atol=1e-5)
    assert list(first.predict(X) == "b") == list(X @ first.coef_[0] + first.intercept_ > 0)
