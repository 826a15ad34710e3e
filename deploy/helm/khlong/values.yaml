image:
  # Build it from the Dockerfile, and push it to a registry of your own.
  repository: khlong
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# One of these is required.
auth:
  # A Secret whose key `access-keys` holds id:secret:account,...
  existingSecret: ""
  # Lets anyone who can reach the Service do anything.
  allowAnonymous: false

# With a URL, the nodes are a cluster. Without one, there is one node with a volume.
postgresql:
  # postgresql://user@host:5432/database, with no password.
  url: ""
  # A Secret whose key `password` holds the password.
  existingSecret: ""

# 1 by default, and 3 for a cluster.
replicas: null

# The single node's volume. It outlives the release.
persistence:
  size: 20Gi
  storageClass: ""

# The start of the URLs that Khlong hands out. A cluster's default is its Service, and one node's each request's Host.
publicUrl: ""

# Khlong's config file: settings, queues, topics and so on. It goes into a ConfigMap, so put no secret here.
config: {}

encryption:
  # A Secret whose key `keys` holds the file for --encryption-key-file.
  existingSecret: ""

tls:
  # A Secret of the type kubernetes.io/tls.
  existingSecret: ""

service:
  type: ClusterIP
  port: 4566
  annotations: {}

# For the Prometheus Operator.
serviceMonitor:
  enabled: false
  labels: {}
  # With access keys: a Secret whose keys `username` and `password` hold a key's id and secret.
  existingSecret: ""
  # With TLS: how Prometheus checks the certificate.
  tlsConfig: {}

resources:
  requests:
    cpu: 500m
    memory: 1Gi
  limits:
    memory: 1Gi

# The rest of the memory is for RocksDB and for the network's buffers.
javaOptions: -XX:MaxRAMPercentage=50

extraEnv: []
extraVolumes: []
extraVolumeMounts: []
serviceAccountName: ""
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
