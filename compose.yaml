# Untested: no container engine has run this file.
services:
  sayso:
    build: .
    environment:
      SAYSO_DATABASE_URL: postgresql://sayso@database/sayso
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password} # in the URL, a % in it would be read as an escape
      # These are passed on if they are set.
      SAYSO_PUBLIC_URL:
      SAYSO_TRUSTED_PROXY:
      SAYSO_ADMIN_USER:
      SAYSO_ADMIN_PASSWORD:
      SAYSO_SECRET_KEY:
      SAYSO_DEFAULT_PRESET:
      SAYSO_WEBHOOK_ALLOW:
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data"]
    depends_on:
      database: {condition: service_healthy}
    stop_grace_period: 1m
    restart: unless-stopped

  database:
    image: postgres:17 # no newer than the image's pg_dump
    environment:
      POSTGRES_USER: sayso
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "sayso"]
      interval: 5s
    restart: unless-stopped

volumes:
  data:
  database:
