# Untested: no container engine has built this file.
FROM python:3.11-slim-trixie

# For `sayso backup` and `sayso restore` on PostgreSQL.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/*

# "postgres" alone leaves out PyTorch, for an image that fine-tunes no encoder.
ARG EXTRAS=finetune,postgres
# PyTorch's usual build brings several GB of CUDA. For a GPU, name a CUDA version, such as cu130.
ARG TORCH=cpu
WORKDIR /opt/sayso
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY src src
RUN pip install --no-cache-dir uv \
    && uv pip install --system --no-cache --compile-bytecode --torch-backend "$TORCH" \
        --constraint constraints.txt ".[$EXTRAS]" \
    && useradd --create-home sayso \
    && install -d -o sayso /data

USER sayso
WORKDIR /data
ENV SAYSO_HOME=/data/workspace HF_HOME=/data/encoders
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["sayso", "serve", "--host", "0.0.0.0"]
