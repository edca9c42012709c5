"""`bench fit`: learn from the rows of a file that have a target, and predict the others."""

import warnings
from pathlib import Path
from typing import Annotated

import typer

from benchmark.errors import BenchError

Columns = list[str] | None


def fit(
    file: Annotated[Path, typer.Argument(help="A CSV, TSV, xlsx or Parquet table.")],
    target: Annotated[str, typer.Option(help="The column to predict where it is blank.")],
    out: Annotated[
        Path | None, typer.Option(help="The predictions; by default FILE-predictions.csv, here.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="The plot; by default FILE-coefficients.png, beside them.")
    ] = None,
    level: Annotated[float, typer.Option(help="The share that intervals should hold.")] = 0.9,
    ignore: Annotated[Columns, typer.Option(help="A column to leave out. Repeatable.")] = None,
    categorical: Annotated[
        Columns, typer.Option(help="A column whose numbers are labels. Repeatable.")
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
    from benchmark.data.reader import naming, read_frame

    if not 0 < level < 1:
        raise BenchError(f"--level must lie between 0 and 1, as 0.9 does; it is {level:g}.")
    frame = read_frame(file, as_text=[*(categorical or ()), *(ignore or ())])
    out = out or Path(f"{file.stem}-predictions.csv")
    plot = plot or out.parent / f"{file.stem}-coefficients.png"
    check_output("--out", out, (".csv",), file)
    check_output("--plot", plot, (".png", ".pdf", ".svg"), file)

    import torch

    from benchmark.estimator import display
    from benchmark.estimator.regressor import FewShotRegressor
    from benchmark.estimator.sheet import Sheet
    from benchmark.estimator.validation import Validation

    torch.set_num_threads(1)  # threads only slow arrays this small
    fitted = FewShotRegressor(
        model=model, plugins=plugins or (), categorical=categorical or (), clip=clip
    )
    with naming(file), warnings.catch_warnings(record=True) as caught:
        sheet = Sheet.of(frame, target, ignore or ())
        sheet.fit(fitted)
        answers = sheet.answers(fitted, level) if sheet.blank.any() else None
    for note in (*(warning.message for warning in caught), *sheet.notes(fitted)):
        typer.echo(display.printable(note), err=True)

    table = display.coefficients(fitted, level)
    typer.echo(f"Learned from {len(fitted.y_):,} rows.\n")
    typer.echo(display.equation_text(fitted, table, target))
    typer.echo(display.coefficients_text(table, level))
    typer.echo(display.validation_text(Validation.of(fitted)))
    if answers is None:
        typer.echo("No row has a blank target, so there is nothing to predict.")
    else:
        spread = float(fitted.y_.max() - fitted.y_.min())
        typer.echo(display.predictions_text(answers, target, level, spread))
        write(out, display.as_csv(sheet.beside_their_rows(answers, fitted, file)))
    write(plot, display.coefficient_plot(table, target, level, plot.suffix[1:].lower()))


def check_output(option: str, path: Path, suffixes: tuple[str, ...], source: Path) -> None:
    if path.exists() and path.samefile(source):
        raise BenchError(f"{path} is the input, and is never overwritten. Choose another {option}.")
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise BenchError(f"{option} takes a file that ends in {' or '.join(suffixes)}, not {path}.")


def write(path: Path, content: bytes) -> None:
    from benchmark.archive import write_atomically

    try:
        write_atomically(path, content)
    except OSError as error:
        raise BenchError(f"Cannot write {path}: {error.strerror}.") from None
    typer.echo(f"Wrote {path}")
