"""`bench fit`: learn from the rows of a file that have a target, and predict the others."""

import warnings
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmark.errors import BenchError, unknown

Columns = list[str] | None


def fit(
    file: Annotated[Path, typer.Argument(help="A CSV, TSV, xlsx or Parquet table.")],
    target: Annotated[
        list[str], typer.Option(help="A column to predict where it is blank. Repeatable.")
    ],
    out: Annotated[
        Path | None, typer.Option(help="The predictions; by default FILE-predictions.csv, here.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="The plot; by default FILE-coefficients.png, beside them.")
    ] = None,
    level: Annotated[float, typer.Option(help="The share that intervals should hold.")] = 0.9,
    ignore: Annotated[Columns, typer.Option(help="A column to leave out. Repeatable.")] = None,
    categorical: Annotated[
        Columns, typer.Option(help="A column or target whose numbers are labels. Repeatable.")
    ] = None,
    clip: Annotated[
        bool, typer.Option(help="Keep predictions near the targets seen, unless the fit is close.")
    ] = True,
    model: Annotated[
        Path | None, typer.Option(help="Weights from bench pretrain or bench run --export.")
    ] = None,
    plugins: Annotated[
        list[Path] | None, typer.Option(help="A folder with the method of --model.")
    ] = None,
) -> None:
    """Fit a readable linear model to a few rows, and predict the rows whose target is blank."""
    from benchmark.data.files.reader import naming, read_frame

    if not 0 < level < 1:
        raise BenchError(f"--level must lie between 0 and 1, as 0.9 does; it is {level:g}.")
    targets, ignore, categorical = list(dict.fromkeys(target)), ignore or [], categorical or []
    frame = read_frame(file, as_text=[*categorical, *(set(ignore) - set(targets))])
    with naming(file):
        for name in (*targets, *ignore, *categorical):
            if name not in frame.columns:
                raise unknown("column", name, frame.columns)
    out = out or Path(f"{file.stem}-predictions.csv")
    plot = plot or out.parent / f"{file.stem}-coefficients.png"
    check_output("--out", out, (".csv",), file)
    check_output("--plot", plot, (".png", ".pdf", ".svg"), file)

    import pandas as pd
    import torch

    from benchmark import FewShotClassifier, FewShotRegressor
    from benchmark.estimator import display
    from benchmark.estimator.outcome import predict_classes, predict_numbers
    from benchmark.estimator.sheet import Sheet, beside_their_rows

    torch.set_num_threads(1)  # threads only slow arrays this small
    unused = [*targets, *ignore]
    options: dict[str, Any] = {"model": model, "categorical": sorted({*categorical} - {*unused})}
    outcomes, labels = [], [*ignore, *categorical]
    with naming(file), warnings.catch_warnings(record=True) as caught:
        for name in targets:
            sheet = Sheet.of(frame, name, unused, labels=name in categorical)
            fitted: FewShotClassifier | FewShotRegressor
            if sheet.holds_classes:
                outcomes.append(predict_classes(sheet, fitted := FewShotClassifier(**options)))
            else:
                fitted = FewShotRegressor(**options, plugins=plugins or (), clip=clip)
                outcomes.append(predict_numbers(sheet, fitted, level))
            labels += [
                column for column, role in fitted.encoder_.roles_.items() if role != "numeric"
            ]

    notes = [f"Skipped {part}." for part in frame.attrs.get("skipped", ())]
    notes += [str(warning.message) for warning in caught]
    for note in dict.fromkeys([*notes, *(note for one in outcomes for note in one.notes)]):
        typer.echo(display.printable(note), err=True)
    for name, outcome in zip(targets, outcomes, strict=True):
        typer.echo(f"Learned {display.printable(name)} from {frame[name].count():,} rows.\n")
        typer.echo("\n".join(outcome.sections))
    answers = pd.concat([outcome.answers for outcome in outcomes], axis=1).sort_index()
    if answers.empty:
        typer.echo("No row has a blank target, so there is nothing to predict.")
    else:
        write(out, display.as_csv(beside_their_rows(answers, file, frame.index, labels)))
    effects = [outcome.effects for outcome in outcomes]
    write(plot, display.coefficient_plot(effects, level, plot.suffix[1:].lower()))


def check_output(option: str, path: Path, suffixes: tuple[str, ...], source: Path) -> None:
    if path.exists() and path.samefile(source):
        raise BenchError(f"{path} is the input, and is never overwritten. Choose another {option}.")
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise BenchError(f"{option} takes a file that ends in {' or '.join(suffixes)}, not {path}.")


def write(path: Path, content: bytes) -> None:
    from benchmark.storage import write_atomically

    try:
        write_atomically(path, content)
    except OSError as error:
        raise BenchError(f"Cannot write {path}: {error.strerror}.") from None
    typer.echo(f"Wrote {path}")
