FROM python:3.13-slim AS build
WORKDIR /src
COPY pyproject.toml requirements.lock README.md LICENSE ./
COPY bot bot
COPY cogs cogs
RUN python -m venv --without-pip /opt/cutcard \
    && python -m pip --python /opt/cutcard/bin/python install --no-cache-dir \
        -c requirements.lock ".[postgres]"

FROM python:3.13-slim
RUN useradd --uid 10001 --user-group --no-log-init --home-dir /app cutcard \
    && install -d -o cutcard -g cutcard /app /app/data
COPY --from=build /opt/cutcard /opt/cutcard
# Temporary files go on the volume, so that the root may be read-only.
# IMAGE_PORT is used unless the host sets HTTP_PORT, or a hosting service sets PORT.
ENV PATH=/opt/cutcard/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    TMPDIR=/app/data \
    IMAGE_PORT=8080
USER 10001:10001

# The default database, data/cutcard.db under the working directory, lands on the volume.
WORKDIR /app
VOLUME /app/data

EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["cutcard", "health"]

ENTRYPOINT ["cutcard"]
CMD ["run"]
