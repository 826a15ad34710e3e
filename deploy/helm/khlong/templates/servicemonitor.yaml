{{- if .Values.serviceMonitor.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "khlong.name" . }}
  labels:
    {{- include "khlong.labels" . | nindent 4 }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "khlong.selector" . | nindent 6 }}
  endpoints:
    - port: api
      path: /_khlong/metrics
      scheme: {{ include "khlong.scheme" . }}
      {{- with .Values.serviceMonitor.existingSecret }}
      basicAuth:
        username: {name: {{ quote . }}, key: username}
        password: {name: {{ quote . }}, key: password}
      {{- end }}
      {{- with .Values.serviceMonitor.tlsConfig }}
      tlsConfig:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      # The operator's own label of this name would hide the service of a call.
      honorLabels: true
{{- end }}
