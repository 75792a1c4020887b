# A whole fleet on one host. From an unpacked release, with the variables below in deploy/.env:
#   docker compose -f deploy/compose.yaml --profile gpu up
name: paceproof

x-paceproof: &paceproof
  image: paceproof
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  # It exits when a service is not up yet.
  restart: unless-stopped

x-shared: &shared
  PACEPROOF_TEMPORAL: temporal:7233
  PACEPROOF_S3: s3://paceproof
  PACEPROOF_S3_ENDPOINT: http://s3:8333

x-weights: &weights
  type: bind
  source: ${WEIGHTS:?the folder that holds the models}
  target: ${WEIGHTS}
  read_only: true

x-worker: &worker
  <<: *paceproof
  depends_on: [server]
  # A registry without TLS is accepted only on loopback.
  network_mode: service:registry
  # bubblewrap makes namespaces and mounts /proc, which Docker's defaults forbid.
  security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
  volumes: [worker:/state, *weights]
  environment:
    <<: *shared
    PACEPROOF_CLASS: ${CLASS:-default}
    AWS_ACCESS_KEY_ID: worker
    AWS_SECRET_ACCESS_KEY: ${WORKER_S3_SECRET:?any long random text}

services:
  server:
    <<: *paceproof
    command: [serve, --host, 0.0.0.0]
    depends_on: [postgres, temporal, s3]
    ports: ["127.0.0.1:8321:8321"]
    volumes: [server:/state, *weights]
    environment:
      <<: *shared
      PACEPROOF_DATABASE: postgresql://paceproof@postgres/paceproof
      PACEPROOF_REGISTRY: 127.0.0.1:5000/engines
      PGPASSWORD: ${DATABASE_PASSWORD:?any long random text}
      AWS_ACCESS_KEY_ID: server
      AWS_SECRET_ACCESS_KEY: ${SERVER_S3_SECRET:?any long random text}

  # A host has one worker, so choose one of these two profiles.
  cpu-worker:
    <<: *worker
    profiles: [cpu]
    command: [worker, --worker-name, cpu-worker]

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    # It is root only until it has mounted a /proc that NVIDIA's runtime has not covered.
    user: "0"
    cap_add: [SYS_ADMIN]
    entrypoint: [/opt/paceproof/deploy/gpu-entrypoint, paceproof]
    command: [worker, --worker-name, gpu-worker]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]

  postgres:
    image: postgres:17
    restart: unless-stopped
    volumes: [postgres:/var/lib/postgresql/data]
    environment:
      POSTGRES_USER: paceproof
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}

  temporal:
    image: temporalio/temporal:1.7.0
    restart: unless-stopped
    command: [server, start-dev, --headless, --ip, 0.0.0.0, --db-filename, /home/temporal/temporal.db]
    volumes: [temporal:/home/temporal]

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # Its other ports ask for no key, and stay on loopback.
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.config=/s3.json
    configs: [{source: s3, target: /s3.json}]
    volumes: [s3:/data]

  registry:
    image: registry:2
    restart: unless-stopped
    volumes: [registry:/var/lib/registry]
    environment:
      REGISTRY_HTTP_ADDR: 127.0.0.1:5000

configs:
  s3:
    content: |
      {"identities": [
        {"name": "server", "credentials": [{"accessKey": "server", "secretKey": "${SERVER_S3_SECRET}"}],
         "actions": ["Admin", "Read", "Write"]},
        {"name": "worker", "credentials": [{"accessKey": "worker", "secretKey": "${WORKER_S3_SECRET}"}],
         "actions": ["Read:paceproof/exchange/*", "Write:paceproof/exchange/*"]}]}

volumes: {server: {}, worker: {}, postgres: {}, temporal: {}, s3: {}, registry: {}}
