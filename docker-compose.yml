# Each service in a container of its own. docs/operations.md has the .env that this needs.
name: echelon

x-environment: &environment
  DATABASE_URL: postgres://echelon:${POSTGRES_PASSWORD:?see docs/operations.md}@postgres/echelon
  REDIS_URL: redis://:${REDIS_PASSWORD:?see docs/operations.md}@redis
  ECHELON_SECRET_KEY: ${ECHELON_SECRET_KEY:?see docs/operations.md}
  ECHELON_CONFIG: /etc/echelon.yml

x-supervised: &supervised
  restart: unless-stopped
  logging: { driver: local } # It rotates, which the default driver does not.

x-echelon: &echelon
  <<: *supervised
  build:
    context: .
    args:
      PACKAGES: ${ECHELON_PACKAGES:-}
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  stop_grace_period: 45s # A drain takes at most 40 s.
  volumes: ['./deploy/config.yml:/etc/echelon.yml:ro']
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-worker: &worker
  <<: *echelon
  environment:
    <<: *environment
    ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:?see docs/operations.md}
    ANTHROPIC_BASE_URL: ${ANTHROPIC_BASE_URL:-}
  # What the sandbox needs to make namespaces of its own. It needs no capability.
  security_opt:
    - no-new-privileges:true
    - seccomp=./deploy/seccomp.json
    - apparmor=unconfined
    - systempaths=unconfined

services:
  gateway:
    <<: *echelon
    command: [serve, --only, gateway]
    environment:
      <<: *environment
      ECHELON_TOKEN: ${ECHELON_TOKEN:?see docs/operations.md}
      ECHELON_PUBLIC_URL: ${ECHELON_PUBLIC_URL:-}
      ECHELON_GIT_CREDENTIALS: ${ECHELON_GIT_CREDENTIALS:-}
      GITHUB_TOKEN: ${GITHUB_TOKEN:-}
    ports: ['127.0.0.1:7433:7433']

  planner:
    <<: *worker
    command: [serve, --only, planner]

  prober:
    <<: *worker
    command: [serve, --only, prober]

  executor:
    <<: *worker
    command: [serve, --only, executor]

  gatekeeper:
    <<: *worker
    command: [serve, --only, gatekeeper]

  # More executors for one tier alone. Copy it for another tier or service.
  executor-sonnet:
    <<: *worker
    profiles: [sonnet]
    command: [serve, --only, executor, --tiers, sonnet]

  postgres:
    <<: *supervised
    image: postgres:17-bookworm
    # An Echelon process opens up to 11 connections, so the default of 100 is too few to scale.
    command: [postgres, -c, max_connections=400]
    environment:
      POSTGRES_USER: echelon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/operations.md}
    volumes: ['postgres:/var/lib/postgresql/data']
    shm_size: 256mb
    healthcheck:
      # Over TCP, since the server that sets up a new volume answers on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=echelon]
      interval: 5s
      start_period: 60s

  redis:
    <<: *supervised
    image: redis:7-bookworm
    command:
      - redis-server
      - --appendonly
      - 'yes'
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD:?see docs/operations.md}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?see docs/operations.md}
    volumes: ['redis:/data']
    healthcheck:
      test: [CMD-SHELL, 'redis-cli ping | grep -qx PONG']
      interval: 5s
      start_period: 60s

  tls:
    <<: *supervised
    profiles: [tls]
    image: caddy:2
    environment:
      ECHELON_PUBLIC_URL: ${ECHELON_PUBLIC_URL:-https://localhost}
    ports: ['80:80', '443:443']
    volumes: ['./deploy/Caddyfile:/etc/caddy/Caddyfile:ro', 'certificates:/data']
    depends_on: [gateway]

volumes:
  postgres:
  redis:
  certificates:
