{{- include "khlong.check" . -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "khlong.name" . }}
  labels:
    {{- include "khlong.labels" . | nindent 4 }}
data:
  khlong.yaml: |
    {{- toYaml .Values.config | nindent 4 }}
