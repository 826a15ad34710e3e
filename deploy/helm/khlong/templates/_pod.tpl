{{- define "khlong.pod" -}}
{{- $scheme := include "khlong.scheme" . -}}
metadata:
  labels:
    {{- include "khlong.labels" . | nindent 4 }}
  annotations:
    checksum/config: {{ toYaml .Values.config | sha256sum | quote }}
    {{- with .Values.podAnnotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  # Kubernetes would otherwise set KHLONG_* variables for a Service of that name.
  enableServiceLinks: false
  automountServiceAccountToken: false
  terminationGracePeriodSeconds: 60
  {{- with .Values.serviceAccountName }}
  serviceAccountName: {{ quote . }}
  {{- end }}
  {{- with .Values.image.pullSecrets }}
  imagePullSecrets:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile:
      type: RuntimeDefault
  containers:
    - name: khlong
      image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities:
          drop: [ALL]
      ports:
        - name: api
          containerPort: 4566
      env:
        - name: KHLONG_CONFIG
          value: /etc/khlong/config/khlong.yaml
        - name: KHLONG_JAVA_OPTS
          value: {{ quote .Values.javaOptions }}
        {{- if .Values.auth.existingSecret }}
        - name: KHLONG_ACCESS_KEYS
          valueFrom:
            secretKeyRef:
              name: {{ quote .Values.auth.existingSecret }}
              key: access-keys
        {{- else }}
        - name: KHLONG_ALLOW_ANONYMOUS
          value: "true"
        {{- end }}
        {{- if or .Values.publicUrl .Values.postgresql.url }}
        - name: KHLONG_PUBLIC_URL
          value: {{ .Values.publicUrl | default (include "khlong.url" .) | quote }}
        {{- end }}
        {{- if .Values.postgresql.url }}
        - name: KHLONG_STORE
          value: {{ quote .Values.postgresql.url }}
        {{- end }}
        {{- with .Values.postgresql.existingSecret }}
        - name: PGPASSWORD
          valueFrom:
            secretKeyRef:
              name: {{ quote . }}
              key: password
        {{- end }}
        {{- if .Values.encryption.existingSecret }}
        - name: KHLONG_ENCRYPTION_KEY_FILE
          value: /etc/khlong/encryption/keys
        {{- end }}
        {{- if .Values.tls.existingSecret }}
        - name: KHLONG_TLS_CERT
          value: /etc/khlong/tls/tls.crt
        - name: KHLONG_TLS_KEY
          value: /etc/khlong/tls/tls.key
        {{- end }}
        {{- with .Values.extraEnv }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      # A start can take long: it loads every resource, and applies the config file.
      startupProbe:
        httpGet: {path: /_khlong/health/live, port: api, scheme: {{ upper $scheme }}}
        periodSeconds: 2
        failureThreshold: 300
      readinessProbe:
        httpGet: {path: /_khlong/health, port: api, scheme: {{ upper $scheme }}}
        periodSeconds: 2
        timeoutSeconds: 3
      livenessProbe:
        httpGet: {path: /_khlong/health/live, port: api, scheme: {{ upper $scheme }}}
        timeoutSeconds: 5
        failureThreshold: 6
      {{- if .Values.postgresql.url }}
      # Until the Service has stopped sending it new connections.
      lifecycle:
        preStop:
          exec:
            command: [sleep, "5"]
      {{- end }}
      resources:
        {{- toYaml .Values.resources | nindent 8 }}
      volumeMounts:
        - {name: data, mountPath: /var/lib/khlong}
        - {name: tmp, mountPath: /tmp}
        - {name: config, mountPath: /etc/khlong/config, readOnly: true}
        {{- if .Values.encryption.existingSecret }}
        - {name: encryption, mountPath: /etc/khlong/encryption, readOnly: true}
        {{- end }}
        {{- if .Values.tls.existingSecret }}
        - {name: tls, mountPath: /etc/khlong/tls, readOnly: true}
        {{- end }}
        {{- with .Values.extraVolumeMounts }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  volumes:
    {{- if .Values.postgresql.url }}
    - name: data
      emptyDir: {}
    {{- end }}
    - name: tmp
      emptyDir: {}
    - name: config
      configMap:
        name: {{ include "khlong.name" . }}
    {{- range $name := list "encryption" "tls" }}
    {{- with (index $.Values $name).existingSecret }}
    - name: {{ $name }}
      secret:
        secretName: {{ quote . }}
        defaultMode: 0440
    {{- end }}
    {{- end }}
    {{- with .Values.extraVolumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  {{- if .Values.postgresql.url }}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "khlong.selector" . | nindent 10 }}
  {{- end }}
  {{- range $name := list "nodeSelector" "tolerations" "affinity" }}
  {{- with index $.Values $name }}
  {{ $name }}:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- end }}
{{- end }}
