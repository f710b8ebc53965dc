# Untested: no container engine has run this file.
services:
  sayso:
    build: .
    environment:
      SAYSO_DATABASE_URL: postgresql://sayso:${POSTGRES_PASSWORD:?choose a password}@database/sayso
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
