# Sluice on one host, running services as containers of the same engine. See docs/docker.md.
name: sluice

x-images:
  gateway: &gateway-image ${SLUICE_REGISTRY:-dev.local}/sluice-gateway:${SLUICE_VERSION:-0.1.0-SNAPSHOT}
  postgres: &postgres-image ${SLUICE_POSTGRES_IMAGE:-postgres:17}

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging: {driver: json-file, options: {max-size: 16m, max-file: "3"}}

x-service: &service
  <<: *confined
  user: "65532:65532"
  mem_limit: 768m
  # Netty unpacks its epoll library there.
  tmpfs: ["/tmp:exec,size=64m"]

# Each file in /run/sluice is a setting, named as the file is.
x-secrets: &secrets
  SPRING_CONFIG_IMPORT: configtree:/run/sluice/

x-database: &database
  SPRING_DATASOURCE_URL: jdbc:postgresql://postgres/postgres
  SPRING_DATASOURCE_USERNAME: sluice

# Each of these lets whoever can deploy take the host over.
x-allow: &allow
  SLUICE_ALLOW_PRIVILEGED: ${SLUICE_ALLOW_PRIVILEGED:-false}
  SLUICE_ALLOW_HOST_PATH: ${SLUICE_ALLOW_HOST_PATH:-false}
  SLUICE_ALLOW_HOST_NAMESPACES: ${SLUICE_ALLOW_HOST_NAMESPACES:-false}

# They stop in this order: requests end first, and the gateway removes the apps while it still reaches the engine.
services:
  activator:
    <<: *service
    image: ${SLUICE_REGISTRY:-dev.local}/sluice-activator:${SLUICE_VERSION:-0.1.0-SNAPSHOT}
    depends_on: [autoscaler]
    environment:
      <<: *secrets
      SLUICE_URL_AUTOSCALER: http://autoscaler:8080
      SLUICE_ACTIVATOR_ADDRESS: 0.0.0.0
      SLUICE_ACTIVATOR_INTERNAL_PORT: 80
      SLUICE_ACTIVATOR_IN_DOCKER: "true"
      SLUICE_ACTIVATOR_STOP_TIMEOUT: 30s
    labels:
      # While a container with this label runs, a gateway that stops leaves the apps running.
      sluice.dev/activator-of: ${COMPOSE_PROJECT_NAME}
    mem_limit: 1g
    networks: [apps, control]
    ports: ["${SLUICE_ADDRESS:-0.0.0.0}:${SLUICE_PORT:-8080}:8080"]
    stop_grace_period: 40s
    volumes: ["activator-secrets:/run/sluice:ro"]

  autoscaler:
    <<: *service
    image: ${SLUICE_REGISTRY:-dev.local}/sluice-autoscaler:${SLUICE_VERSION:-0.1.0-SNAPSHOT}
    depends_on: [gateway, rollout, postgres]
    environment:
      <<: [*secrets, *database]
      SERVER_PORT: 8080
      SLUICE_URL_GATEWAY: http://gateway:8083
      SLUICE_URL_ROLLOUT: http://rollout:8080
    networks: [control, database]
    volumes: ["autoscaler-secrets:/run/sluice:ro"]

  rollout:
    <<: *service
    image: ${SLUICE_REGISTRY:-dev.local}/sluice-rollout:${SLUICE_VERSION:-0.1.0-SNAPSHOT}
    depends_on: [postgres]
    environment:
      <<: [*secrets, *database, *allow]
      SERVER_PORT: 8080
      SLUICE_URL_AUTOSCALER: http://autoscaler:8080
      SLUICE_DOMAIN: ${SLUICE_DOMAIN:-localhost}
      SLUICE_PUBLIC_PORT: ${SLUICE_PORT:-8080}
    networks: [control, database]
    volumes: ["rollout-secrets:/run/sluice:ro"]

  gateway:
    <<: *service
    image: *gateway-image
    depends_on: [engine]
    environment:
      <<: [*secrets, *allow]
      SLUICE_INTERNAL_PORT: 8083
      SLUICE_URL_AUTOSCALER: http://autoscaler:8080
      SLUICE_URL_ROLLOUT: http://rollout:8080
      SLUICE_RUNTIME: docker
      SLUICE_DOCKER_HOST: unix:///run/engine/docker.sock
      SLUICE_DOCKER_DIRECTORY: /var/lib/sluice
      SLUICE_DOCKER_INSTANCE: ${COMPOSE_PROJECT_NAME}
      SLUICE_DOCKER_NETWORK: ${COMPOSE_PROJECT_NAME}_apps
    networks: [apps, control]
    ports: ["127.0.0.1:${SLUICE_ADMIN_PORT:-8081}:8081"]
    stop_grace_period: 60s
    volumes: ["gateway-secrets:/run/sluice:ro", "engine:/run/engine:ro", "pods:/var/lib/sluice"]

  postgres:
    <<: *confined
    image: *postgres-image
    depends_on: &after-setup
      setup: {condition: service_completed_successfully}
    user: "999:999"
    environment:
      PGDATA: /var/lib/postgresql/data/pgdata
      PGUSER: sluice
      PGDATABASE: postgres
    entrypoint:
      - sh
      - -euc
      - |
        [ -s "$$PGDATA/PG_VERSION" ] || initdb -U sluice -E UTF8 --auth=scram-sha-256 --pwfile=/run/sluice/password
        printf '%s\n' 'local all all trust' 'host all all all scram-sha-256' >/tmp/hba.conf
        exec postgres -c listen_addresses='*' -c hba_file=/tmp/hba.conf
    networks: [database]
    stop_signal: SIGINT
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    volumes: ["postgres-secrets:/run/sluice:ro", "postgres:/var/lib/postgresql/data"]

  # Passes the engine's socket on to the gateway. It is root only to own that socket: it has no network and no capability.
  engine:
    <<: *confined
    image: *gateway-image
    depends_on: *after-setup
    user: "0:65532"
    environment:
      JDK_JAVA_OPTIONS: -Xmx32m -Xss256k -XX:+UseSerialGC -XX:TieredStopAtLevel=1
    entrypoint: [java, -cp, /app/classes, dev.sluice.gateway.cluster.docker.SocketRelay]
    command: [/run/docker.sock, /run/engine/docker.sock]
    network_mode: none
    volumes: ["${SLUICE_DOCKER_SOCKET:-/var/run/docker.sock}:/run/docker.sock", "engine:/run/engine"]

  # Draws the password and the tokens at the first start, and gives each service a copy of those that it needs.
  setup:
    <<: *confined
    image: *postgres-image
    restart: "no"
    user: "0:0"
    cap_add: [CHOWN, DAC_OVERRIDE]
    entrypoint: []
    command:
      - sh
      - -euc
      - |
        cd /secrets
        umask 077
        put() { cat >"$$1.new" && chown "$$2" "$$1.new" && sync "$$1.new" && mv "$$1.new" "$$1"; }
        draw() { [ -s "$$1" ] || od -An -N24 -tx1 /dev/urandom | tr -d ' \n' | put "$$1" "$$2"; }
        give() { cmp -s "$$1" "$$2" || put "$$2" 65532 <"$$1"; }
        draw postgres/password 999
        draw gateway/sluice.token.admin 65532
        draw gateway/sluice.token.service 65532
        draw activator/sluice.token.activator 65532
        for service in rollout autoscaler; do
          give postgres/password $$service/spring.datasource.password
          give gateway/sluice.token.service $$service/sluice.token.service
        done
        give activator/sluice.token.activator autoscaler/sluice.token.activator
        chown 65532 /pods
        chown 999 /var/lib/postgresql/data
    network_mode: none
    volumes:
      - activator-secrets:/secrets/activator
      - autoscaler-secrets:/secrets/autoscaler
      - rollout-secrets:/secrets/rollout
      - gateway-secrets:/secrets/gateway
      - postgres-secrets:/secrets/postgres
      - pods:/pods
      - postgres:/var/lib/postgresql/data

# Users' containers join `apps` alone, so they reach neither PostgreSQL nor the two services that use it.
networks:
  apps: {}
  control: {internal: true}
  database: {internal: true}

volumes:
  activator-secrets:
  autoscaler-secrets:
  rollout-secrets:
  gateway-secrets:
  postgres-secrets:
  engine:
  pods:
  postgres:
