# Targets `cpu` and `cuda`. Build from the repository's root.
FROM python:3.11-slim-bookworm AS base
# LightGBM needs the OpenMP runtime.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --uid 1000 bench \
    && install -d -o bench -g bench /home/bench/results /home/bench/artifacts /home/bench/.cache
ENV PATH=/opt/venv/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    MLFLOW_DISABLE_TELEMETRY=true \
    MLFLOW_MODEL_CATALOG_URI=""
WORKDIR /home/bench
ENTRYPOINT ["bench"]

FROM base AS environment
WORKDIR /source
RUN python -m venv /opt/venv
COPY constraints.txt .

FROM environment AS cpu-environment
RUN pip install --no-cache-dir -c constraints.txt --no-deps \
    --index-url https://download.pytorch.org/whl/cpu torch
COPY . .
RUN pip install --no-cache-dir -c constraints.txt ".[cluster]" "psycopg[binary]"

# PyPI's build of torch brings the CUDA libraries; the host supplies only the driver.
FROM environment AS cuda-environment
RUN pip install --no-cache-dir -c constraints.txt torch
COPY . .
RUN pip install --no-cache-dir -c constraints.txt ".[cluster]" "psycopg[binary]"

FROM base AS cuda
COPY --from=cuda-environment /opt/venv /opt/venv
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER bench
CMD ["--help"]

FROM base AS cpu
COPY --from=cpu-environment /opt/venv /opt/venv
USER bench
CMD ["--help"]
