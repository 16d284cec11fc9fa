# nginx in front of two replicas that share a Redis:  docker compose -f docker/compose.yaml up --build
name: gimlet

services:
  proxy:
    image: nginxinc/nginx-unprivileged:1.28-alpine
    ports:
      - "127.0.0.1:8080:8080"
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
    depends_on:
      replica-1: { condition: service_healthy }
      replica-2: { condition: service_healthy }
    restart: unless-stopped

  replica-1: &replica
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      GIMLET_STORE: redis://redis:6379
      GIMLET_CLIENT_HEADER: X-Real-IP
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 130s
    depends_on: [redis]
    restart: unless-stopped

  replica-2: *replica

  # Links have no expiry, so `volatile-lru` evicts only the cache. The log keeps them over a restart.
  redis:
    image: redis:7-alpine
    command: redis-server --appendonly yes --maxmemory 1gb --maxmemory-policy volatile-lru
    volumes:
      - redis:/data
    restart: unless-stopped

volumes:
  redis:
