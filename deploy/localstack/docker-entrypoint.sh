#!/bin/sh
# Starts Khlong as a set-up for LocalStack expects. Testcontainers for Java calls this path itself, with no arguments.
set -eu

export KHLONG_HOST="${KHLONG_HOST:-0.0.0.0}"
export KHLONG_ALLOW_ANONYMOUS="${KHLONG_ALLOW_ANONYMOUS:-true}"

case ${PERSISTENCE:-} in
  1 | true | True) export KHLONG_DATA="${KHLONG_DATA:-/var/lib/localstack/khlong}" ;;
  *) export KHLONG_STORE="${KHLONG_STORE:-memory}" ;;
esac

if [ -n "${DEFAULT_REGION:-}" ]; then
  export AWS_DEFAULT_REGION="${AWS_DEFAULT_REGION:-$DEFAULT_REGION}"
fi

if [ -z "${KHLONG_INIT_DIR:-}" ]; then
  folders=
  for folder in /etc/localstack/init /docker-entrypoint-initaws.d; do
    if [ -d "$folder" ]; then folders=${folders:+$folders,}$folder; fi
  done
  export KHLONG_INIT_DIR="$folders"
fi

exec khlong serve "$@"
