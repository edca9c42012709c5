name: fewbench

x-password: &password "${POSTGRES_PASSWORD:?set it in docker/.env, as docs/docker.md shows}"

x-build: &build
  context: ..
  dockerfile: docker/Dockerfile
  target: cpu

x-bench: &bench
  init: true
  depends_on:
    mlflow: { condition: service_healthy }
  volumes:
    - results:/home/bench/results
    - cache:/home/bench/.cache

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: mlflow
      POSTGRES_DB: mlflow
      POSTGRES_PASSWORD: *password
    # Over TCP: the temporary server of the first start answers on the socket only.
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=mlflow]
      interval: 2s
      retries: 30
    networks: [database]
    volumes:
      - database:/var/lib/postgresql/data

  mlflow:
    build: *build
    restart: unless-stopped
    init: true
    entrypoint: [mlflow, server]
    command:
      - --backend-store-uri=postgresql+psycopg://mlflow@postgres:5432/mlflow
      - --artifacts-destination=/home/bench/artifacts
      - --host=0.0.0.0 # of the container; `ports` publishes it on the host's loopback only
      - --port=5000
      - --allowed-hosts=mlflow:5000,localhost:*,127.0.0.1:*
      - --workers=1
    environment:
      # Outside the URI, the password needs no escaping and shows in no process list or log.
      PGPASSWORD: *password
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false"
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:5000/health")
      interval: 5s
      start_period: 60s
    networks: [default, database]
    ports:
      - 127.0.0.1:${MLFLOW_PORT:-5000}:5000
    volumes:
      - artifacts:/home/bench/artifacts

  bench:
    <<: *bench
    build: *build
    profiles: [cpu]

  bench-cuda:
    <<: *bench
    build: { <<: *build, target: cuda }
    profiles: [cuda]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: all, capabilities: [gpu] }

networks:
  database: { internal: true }

volumes:
  artifacts:
  cache:
  database:
  results:
