"""`bench pretrain`: rebuild the weights behind Pretrained and FewShotRegressor."""

from pathlib import Path
from typing import Annotated

import typer

from benchmark.errors import BenchError


def pretrain(
    out: Annotated[Path, typer.Option(help="The file to write.")] = Path("pretrained.safetensors"),
    steps: Annotated[int, typer.Option(min=1, help="Training steps of each network.")] = 8000,
    members: Annotated[
        int, typer.Option(min=1, help="Networks to average for each target scale.")
    ] = 2,
    tables: Annotated[
        int | None, typer.Option(min=1, help="Use only the catalogue's first tables.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
) -> None:
    """Rebuild the shipped weights from the catalogue of tables. Needs no network."""
    from tempfile import TemporaryFile

    if out.is_dir():
        raise BenchError(f"--out takes a file, and {out} is a folder.")
    if out.exists() and not overwrite:
        raise BenchError(f"{out} exists. Choose another --out, or pass --overwrite.")
    try:  # now, not after the training
        out.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise BenchError(f"Cannot write to {out.parent}: {error.strerror}.") from None

    import torch

    from benchmark.pretraining import recipe
    from benchmark.storage import write_atomically

    torch.set_num_threads(1)  # the networks are too small to gain from more
    weights = recipe.pretrain(
        steps=steps,
        members=members,
        seed=seed,
        tables=tables,
        report=lambda line: typer.echo(line, err=True),
    )
    write_atomically(out, weights.to_bytes())
    typer.echo(f"Wrote {out}. Use it as 'pretrained[weights={out}]', or as bench fit's --model.")
