services:
  splitlane:
    build: .
    init: true
    restart: unless-stopped
    # Open streams get their ten minutes to finish.
    stop_grace_period: 11m
    ports: ["127.0.0.1:3000:3000"]
    environment:
      APP_URL: ${APP_URL:-http://localhost:3000}
      DATABASE_URL: postgresql://splitlane@postgres/splitlane
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
      SPLITLANE_OUTAGE_SECONDS: ${SPLITLANE_OUTAGE_SECONDS:-}
      SPLITLANE_SECRET: ${SPLITLANE_SECRET:?Set SPLITLANE_SECRET}
    volumes: ["data:/data"]
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: splitlane
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "splitlane"]
      interval: 2s
      retries: 30

volumes:
  data:
  postgres:
