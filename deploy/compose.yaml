# A hub, two worlds and PostgreSQL on one machine. Open TCP 7777, and UDP 7778 and 7779.
#
# Set these in the environment, or in a file named .env beside this one:
#   RAVELIN_HOST         the name or address at which players reach this machine
#   RAVELIN_DB_PASSWORD  goes into a URL, so use letters and digits: `openssl rand -hex 24`.
#                        PostgreSQL takes it only on the first start.
#
# Then, in this folder:
#   docker compose up --build -d
#   docker compose exec hub ravelin admin --data /data invite
#   docker compose exec main ravelin admin --data /data COMMAND
name: ravelin

x-ravelin: &ravelin
  image: ravelin:0.1.1
  # The hub's service builds it, and no registry has it.
  pull_policy: never
  restart: unless-stopped
  # The last save waits up to 60 s for a database that is away.
  stop_grace_period: 75s
  # Docker's default log grows until the disk is full. This one rotates.
  logging: {driver: local}
  # `docker compose ps` then shows a server that cannot save as unhealthy. The image has no curl.
  healthcheck:
    test:
      - CMD
      - bash
      - -c
      - >-
        exec 3<>/dev/tcp/127.0.0.1/9090 &&
        printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3 &&
        grep '^HTTP/1.. 200' <&3
    interval: 10s
    timeout: 5s
    start_period: 60s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    RAVELIN_DATABASE: postgres://ravelin:${RAVELIN_DB_PASSWORD:?choose a password for PostgreSQL}@postgres/ravelin
  depends_on:
    postgres:
      condition: service_healthy

# Port 9090 has /metrics and the console in plain HTTP, so it is not published.
services:
  hub:
    <<: *ravelin
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command:
      - hub
      - --data=/data
      - --settings=/etc/ravelin/hub.toml
      - "--listen=[::]:7777"
      - --admin-listen=0.0.0.0:9090
      - --address=${RAVELIN_HOST:?name the host that players reach}:7777
    ports: ["7777:7777/tcp"]
    # Whichever service starts first after an upgrade backs up to its own folder before it migrates.
    volumes: ["./compose:/etc/ravelin:ro", "hub:/data"]

  main:
    <<: *ravelin
    command:
      - serve
      - --no-hub
      - --world=main
      - --data=/data
      - --settings=/etc/ravelin/main.toml
      - "--listen=[::]:7778"
      - --admin-listen=0.0.0.0:9090
      - --address=${RAVELIN_HOST:?name the host that players reach}:7778
    ports: ["7778:7778/udp"]
    # With the same folder, a server retakes its world at once after a crash.
    volumes: ["./compose:/etc/ravelin:ro", "main:/data"]

  frontier:
    <<: *ravelin
    command:
      - serve
      - --no-hub
      - --world=frontier
      - --data=/data
      - --settings=/etc/ravelin/frontier.toml
      - "--listen=[::]:7779"
      - --admin-listen=0.0.0.0:9090
      - --address=${RAVELIN_HOST:?name the host that players reach}:7779
    ports: ["7779:7779/udp"]
    volumes: ["./compose:/etc/ravelin:ro", "frontier:/data"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    logging: {driver: local}
    environment:
      POSTGRES_USER: ravelin
      POSTGRES_PASSWORD: ${RAVELIN_DB_PASSWORD:?choose a password for PostgreSQL}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the first start runs a temporary server on the Unix socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=ravelin]
      interval: 5s
      timeout: 3s
      retries: 5
      start_period: 60s

volumes:
  hub:
  main:
  frontier:
  postgres:
