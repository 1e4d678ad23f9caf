# Four shards in two processes, on one PostgreSQL.
# Put DISCORD_TOKEN and POSTGRES_PASSWORD in .env, then:
#   docker compose --file compose.sharded.yaml up --detach --build

x-bot: &bot
  build: .
  env_file: .env
  init: true
  restart: unless-stopped
  depends_on:
    postgres:
      condition: service_healthy

x-settings: &settings
  DATABASE_URL: postgresql://cutcard@postgres/cutcard
  # Outside the URL, the password needs no escaping.
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose one and put it in .env}
  SHARD_COUNT: "4"

services:
  shards-0-1:
    <<: *bot
    environment:
      <<: *settings
      SHARD_IDS: "0,1"
    # The process with shard 0 makes the daily backups.
    volumes:
      - backups:/app/data

  shards-2-3:
    <<: *bot
    environment:
      <<: *settings
      SHARD_IDS: "2,3"

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: cutcard
      POSTGRES_PASSWORD: *password
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the socket alone.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=cutcard"]
      interval: 5s
      start_period: 60s
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  backups:
  postgres:
