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
# Temporary files go on the mounted disk, so that the root may be read-only.
# IMAGE_PORT is used unless the host sets HTTP_PORT, or a hosting service sets PORT.
# IMAGE_NEEDS_DISK makes the bot refuse a SQLite file that would be lost with the container.
ENV PATH=/opt/cutcard/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    TMPDIR=/app/data \
    IMAGE_PORT=8080 \
    IMAGE_NEEDS_DISK=1
USER 10001:10001

# The default database is data/cutcard.db under the working directory, so mount a disk at /app/data.
WORKDIR /app

EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["cutcard", "health"]

ENTRYPOINT ["cutcard"]
CMD ["run"]
