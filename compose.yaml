# Put DISCORD_TOKEN in .env, then: docker compose up --detach --build
services:
  cutcard:
    build: .
    env_file: .env
    init: true
    restart: unless-stopped
    volumes:
      - data:/app/data

volumes:
  data:
