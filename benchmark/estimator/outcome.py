"""All that `bench fit` has to say about one target."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmark.estimator import display
from benchmark.estimator.classifier import FewShotClassifier
from benchmark.estimator.regressor import FewShotRegressor
from benchmark.estimator.sheet import Sheet
from benchmark.estimator.validation import validate_classes, validate_numbers


@dataclass(frozen=True)
class Outcome:
    sections: list[str]
    notes: list[str]
    answers: pd.DataFrame  # by the number of each blank row
    effects: pd.DataFrame  # for the plot


def predict_numbers(sheet: Sheet, fitted: FewShotRegressor, level: float) -> Outcome:
    sheet.fit(fitted)
    target, rows, notes = sheet.target, sheet.inputs[sheet.blank], list(sheet.notes(fitted))
    spread = float(np.ptp(fitted.y_))
    table = display.coefficients(fitted, fitted.coef_, fitted.penalties_)
    table[["lower", "upper"]] = fitted.coef_interval(level)[table.index]
    sections = [
        display.equation_text(table, float(fitted.intercept_), target, spread),
        display.coefficients_text(table, level),
        str(validate_numbers(fitted)),
    ]
    if not spread:
        notes.append(f"{target!r} never varies, so its intervals have no width: ignore them.")
    answers = pd.DataFrame()
    if len(rows):
        values = np.column_stack([fitted.predict(rows), fitted.predict_interval(rows, level)])
        names = [f"{target}_{part}" for part in ("predicted", "lower", "upper")]
        answers = pd.DataFrame(values, rows.index, names)
        sections.append(display.intervals_text(answers, target, level, spread))
        if spread and (held := np.isin(values[:, 0], fitted.bounds_).sum()):
            low, high = fitted.bounds_
            notes.append(f"Predictions held within {low:.4g} to {high:.4g}: {held}. See --no-clip.")
    return Outcome(sections, notes, answers, table.assign(target=target))


def predict_classes(sheet: Sheet, fitted: FewShotClassifier) -> Outcome:
    sheet.fit(fitted)
    target, rows = sheet.target, sheet.inputs[sheet.blank]
    sections, tables = [], []
    labels = fitted.classes_[-len(fitted.coef_) :]
    for label, coef, intercept, penalties in zip(
        labels, fitted.coef_, fitted.intercept_, fitted.penalties_, strict=True
    ):
        table = display.coefficients(fitted, coef, penalties)
        sections.append(display.equation_text(table, intercept, f"log odds of {label}", 1.0))
        prefix = f"{label}: " if len(labels) > 1 else ""
        tables.append(table.assign(feature=[prefix + name for name in table["feature"]]))
    sections.append(str(validate_classes(fitted)))
    answers = pd.DataFrame()
    if len(rows):
        names = [f"{target}_probability_{label}" for label in fitted.classes_]
        answers = pd.DataFrame(fitted.predict_proba(rows), rows.index, names)
        answers.insert(0, f"{target}_predicted", fitted.predict(rows))
        sections.append(display.classes_text(answers, target))
    odds = f"the log odds of {labels[0] if len(labels) == 1 else target}"
    effects = pd.concat(tables, ignore_index=True).assign(target=odds)
    return Outcome(sections, list(sheet.notes(fitted)), answers, effects)
