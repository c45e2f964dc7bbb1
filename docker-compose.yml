# A lab server. docs/server.md says how to make the three secrets that this needs in `.env`.
name: pathloom

x-pathloom: &pathloom
  build: .
  env_file: [{ path: .env, required: false }]
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    neo4j: { condition: service_healthy }
    redis: { condition: service_healthy }

x-servers: &servers
  PATHLOOM_NEO4J_URL: bolt://neo4j:7687
  PATHLOOM_NEO4J_PASSWORD: ${PATHLOOM_NEO4J_PASSWORD:?set it in .env}
  PATHLOOM_REDIS_URL: redis://:${PATHLOOM_REDIS_PASSWORD:?set it in .env}@redis:6379/0
  # Mounted only so that they see how much space the database has left.
  PATHLOOM_NEO4J_FOLDER: /graph

services:
  neo4j:
    image: neo4j:5.26-community
    user: neo4j
    restart: unless-stopped
    stop_grace_period: 2m
    volumes: ["graph:/data"]
    # In a setting's name, _ stands for a dot and __ for an underscore.
    environment:
      NEO4J_AUTH: neo4j/${PATHLOOM_NEO4J_PASSWORD:?set it in .env}
      NEO4J_server_memory_heap_max__size: ${PATHLOOM_NEO4J_HEAP_MB:-2048}m
      NEO4J_server_memory_pagecache_size: ${PATHLOOM_NEO4J_PAGE_CACHE_MB:-1024}m
      # The image adds these to its own options, which choose G1.
      NEO4J_server_jvm_additional: -XX:-UseG1GC -XX:+UseParallelGC -XX:GCTimeLimit=50 -XX:GCHeapFreeLimit=20
      NEO4J_server_http_enabled: "false"
      NEO4J_db_memory_transaction_max: 512m
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_retention__policy: 100M size
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_internal_dbms_bolt_netty__server__shutdown__quiet__period: "0"
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/7687"]
      interval: 5s
      start_period: 2m

  redis:
    image: redis:8
    user: redis
    restart: unless-stopped
    # Neo4j holds every job, so Redis saves nothing. Its password stays off the command line.
    command:
      - sh
      - -c
      - |
        exec redis-server - <<END
        port 6379
        requirepass $$REDISCLI_AUTH
        save ""
        END
    environment:
      REDISCLI_AUTH: ${PATHLOOM_REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD, sh, -c, "redis-cli -p 6379 ping | grep -q PONG"]
      interval: 5s

  service:
    <<: *pathloom
    command: [pathloom, serve]
    ports: ["${PATHLOOM_PUBLISH:-127.0.0.1:8470}:8470"]
    volumes: ["home:/var/lib/pathloom", "graph:/graph:ro"]
    environment:
      <<: *servers
      PATHLOOM_ADMIN_TOKEN: ${PATHLOOM_ADMIN_TOKEN:?set it in .env}
      PATHLOOM_HOST: 0.0.0.0
      PATHLOOM_PORT: "8470"
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import httpx; httpx.get("http://127.0.0.1:8470/health", trust_env=False).raise_for_status()
      interval: 10s
      start_period: 1m

  worker:
    <<: *pathloom
    command: [pathloom, worker]
    deploy:
      replicas: ${PATHLOOM_WORKERS:-1}
    volumes: ["kernels:/var/cache/pathloom", "graph:/graph:ro"]
    environment: *servers
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - |
          import socket
          from pathloom_service.jobs import broker
          broker.present_workers()  # drops those that have gone silent
          present = broker.connection().zrange(broker.WORKERS, 0, -1)
          assert any(name.startswith(f"{socket.gethostname()}.") for name in present)
      interval: 30s
      start_period: 10m

volumes:
  graph:
  home:
  kernels:
