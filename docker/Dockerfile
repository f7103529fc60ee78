# The OAEI image. docker/package builds it; docs/oaei.md lists the arguments.
# Any Debian base with python3 (3.14 or later) and its venv module will do.
ARG BASE_IMAGE=docker.io/library/python:3.14-slim

FROM ${BASE_IMAGE}
# PyTorch's CPU build by default. A CUDA index, or none at all, makes the GPU variant.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PATH=/opt/robint/bin:$PATH HF_HOME=/opt/models
COPY constraints.txt /usr/src/robint/
RUN python3 -m venv /opt/robint \
    && pip install --no-cache-dir ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} \
        "$(grep -o '^torch==[^ ;]*' /usr/src/robint/constraints.txt)"

COPY pyproject.toml README.md LICENSE* /usr/src/robint/
COPY melt_plugin /usr/src/robint/melt_plugin
COPY server /usr/src/robint/server
COPY docker/fetch_models.py /usr/src/robint/
RUN pip install --no-cache-dir --constraint /usr/src/robint/constraints.txt /usr/src/robint \
    && python /usr/src/robint/fetch_models.py \
    && chmod -R a+rX /opt/models \
    && groupadd --gid 10001 robint && useradd --uid 10001 --gid 10001 --create-home robint

ENV HF_HUB_OFFLINE=1
USER 10001:10001
WORKDIR /home/robint
# MELT calls the first exposed port.
EXPOSE 8080
CMD ["robint-server", "--host", "0.0.0.0", "--port", "8080"]
