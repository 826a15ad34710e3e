FROM eclipse-temurin:17-jdk AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    ./mvnw -B -Dlauncher -Dmaven.test.skip=true -pl app/archive -am package \
    && mkdir /opt/khlong \
    && tar -xzf app/archive/target/launcher/khlong-*.tar.gz -C /opt/khlong --strip-components=1

# For tests alone, in LocalStack's place: open to anyone who can reach it. Build it with --target localstack.
# Debian's boto3 is new enough to read AWS_ENDPOINT_URL.
FROM debian:trixie-slim AS localstack
RUN apt-get update \
    && apt-get install --yes --no-install-recommends awscli curl default-jre-headless jq python3-boto3 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home khlong \
    && install -d -o khlong -g khlong /var/lib/localstack
COPY --from=build /opt/khlong /opt/khlong
COPY --chmod=755 deploy/localstack/docker-entrypoint.sh deploy/localstack/awslocal /usr/local/bin/

# Not root, since Testcontainers mounts Docker's socket.
USER 10001:10001
WORKDIR /home/khlong
ENV PATH=/opt/khlong/bin:$PATH LANG=C.UTF-8
EXPOSE 4566
HEALTHCHECK --interval=2s --timeout=3s --start-period=120s \
    CMD curl --fail --silent "http://127.0.0.1:${KHLONG_PORT:-4566}/_khlong/health" || exit 1
ENTRYPOINT ["docker-entrypoint.sh"]

# The last stage is the one that is built by default.
FROM eclipse-temurin:17-jre
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home khlong \
    && install -d -o khlong -g khlong /var/lib/khlong
COPY --from=build /opt/khlong /opt/khlong

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/khlong
VOLUME /var/lib/khlong

# Listening beyond loopback also needs KHLONG_ACCESS_KEYS or KHLONG_ALLOW_ANONYMOUS=true, which is the user's choice.
ENV PATH=/opt/khlong/bin:$PATH KHLONG_HOST=0.0.0.0 KHLONG_DATA=/var/lib/khlong
EXPOSE 4566

HEALTHCHECK --interval=5s --timeout=3s --start-period=30s \
    CMD health="127.0.0.1:${KHLONG_PORT:-4566}/_khlong/health"; \
        curl --fail --silent "http://$health" || curl --fail --silent --insecure "https://$health" || exit 1

ENTRYPOINT ["khlong"]
CMD ["serve"]
