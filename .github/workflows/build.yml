name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  AWS_EC2_METADATA_DISABLED: "true"

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      - name: Run the tests and checks, and install the artifacts
        run: ./mvnw --batch-mode --no-transfer-progress install
      - name: Use the JUnit extension from another project
        run: ./mvnw --batch-mode --no-transfer-progress --file examples/junit test
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: |
            app/archive/target/khlong-*.tar.gz
            app/archive/target/khlong-*.zip
          compression-level: 0
          if-no-files-found: error

  archive:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        java: ["17", "25"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          java-package: jre
      - uses: actions/download-artifact@v4
        with:
          name: archives
      - name: Serve the example from the unpacked archive
        run: |
          unzip -q khlong-*.zip
          cd khlong-*/
          script=bin/khlong
          if [ "$RUNNER_OS" = Windows ]; then script=bin/khlong.cmd; fi
          "$script" serve --config examples/orders/khlong.yaml --test-controls &
          url=http://127.0.0.1:4566
          curl --fail --retry 30 --retry-delay 1 --retry-all-errors "$url/_khlong/health"
          curl --fail "$url/?Action=Publish&TopicArn=arn:aws:sns:us-east-1:000000000000:orders&Message=hello"
          curl --fail "$url/000000000000/fulfilment?Action=ReceiveMessage" | grep hello
          curl --fail -X POST "$url/_khlong/firehose/flush"
          grep -r hello khlong-data/buckets

  container:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      POSTGRES_PASSWORD: only-for-this-job
    steps:
      - uses: actions/checkout@v4
      - name: Send through one node of the Compose example, and receive through the other
        run: |
          docker compose -f examples/cluster/compose.yaml up --build --wait
          curl --fail "http://127.0.0.1:4566/000000000000/fulfilment?Action=SendMessage&MessageBody=hello"
          curl --fail "http://127.0.0.1:4567/000000000000/fulfilment?Action=ReceiveMessage" | grep hello
      - name: Start the test image as Testcontainers for Java does, with an init script
        run: |
          docker build --target localstack -t khlong-localstack:4.0 .
          echo 'awslocal sqs create-queue --queue-name made' > "$RUNNER_TEMP/init.sh"
          docker run --detach --name stand-in --volume "$RUNNER_TEMP/init.sh:/etc/localstack/init/ready.d/init.sh" \
            --entrypoint sh khlong-localstack:4.0 -c /usr/local/bin/docker-entrypoint.sh
          docker exec stand-in curl --fail --retry 60 --retry-delay 1 --retry-all-errors 127.0.0.1:4566/_localstack/health
          docker exec stand-in awslocal sqs list-queues | grep made
      - name: Check the Helm chart, for one node and for a cluster
        run: |
          helm lint --strict deploy/helm/khlong --set auth.allowAnonymous=true
          helm template deploy/helm/khlong --set auth.allowAnonymous=true | grep 'kind: StatefulSet'
          helm template deploy/helm/khlong --set auth.existingSecret=keys,postgresql.url=postgresql://khlong@db/khlong |
            grep 'kind: Deployment'
