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
ENV PATH=/opt/cutcard/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    MPLCONFIGDIR=/tmp/matplotlib \
    HTTP_PORT=8080
USER 10001:10001

# The default database, data/cutcard.db under the working directory, lands on the volume.
WORKDIR /app
VOLUME /app/data

# The port is read as the bot reads it. With HTTP_PORT blank there is nothing to ask.
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["python", "-c", "\
import http.client, sys; \
from bot.cli._settings import load_settings; \
port = load_settings().http_port or sys.exit(0); \
web = http.client.HTTPConnection('127.0.0.1', port, timeout=5); \
web.request('GET', '/healthz'); \
sys.exit(web.getresponse().status != 200)"]

ENTRYPOINT ["cutcard"]
CMD ["run"]
