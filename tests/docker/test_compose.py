import re
import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker/compose.yaml").read_bytes())["services"]
DOCKERFILE = (ROOT / "docker/Dockerfile").read_text().replace("\\\n", "")


def test_only_mlflow_is_published_and_only_on_the_loopback():
    ports = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}
    assert list(ports) == ["mlflow"]
    assert all(port.startswith("127.0.0.1:") for port in ports["mlflow"])


def test_the_password_has_no_default_and_is_on_no_command_line():
    required = "${POSTGRES_PASSWORD:?"
    assert SERVICES["postgres"]["environment"]["POSTGRES_PASSWORD"].startswith(required)
    assert SERVICES["mlflow"]["environment"]["PGPASSWORD"].startswith(required)
    assert not re.search(r"PASSWORD|://\w+:[^@/]+@", " ".join(SERVICES["mlflow"]["command"]))


def test_both_images_run_as_an_ordinary_user():
    stages = dict(re.findall(r"^FROM \S+ AS (\S+)(.*?)(?=^FROM|\Z)", DOCKERFILE, re.M | re.S))
    targets = {service["build"]["target"] for service in SERVICES.values() if "build" in service}
    assert targets == {"cpu", "cuda"}
    for target in targets:
        assert re.findall(r"^USER (\S+)", stages[target], re.M) == ["bench"]


def test_the_build_has_all_that_it_installs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    admitted = set(re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M))
    assert admitted >= {*project["tool"]["setuptools"]["package-dir"].values(), "constraints.txt"}
    assert all("-c constraints.txt" in line for line in re.findall("pip install.*", DOCKERFILE))
    extras = set(re.search(r'"\.\[(.+?)\]"', DOCKERFILE)[1].split(","))
    assert extras <= set(project["project"]["optional-dependencies"])
