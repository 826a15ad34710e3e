{{- if .Values.postgresql.url -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "khlong.name" . }}
  labels:
    {{- include "khlong.labels" . | nindent 4 }}
spec:
  replicas: {{ include "khlong.replicas" . }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "khlong.selector" . | nindent 6 }}
  template:
    {{- include "khlong.pod" . | nindent 4 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "khlong.name" . }}
  labels:
    {{- include "khlong.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "khlong.selector" . | nindent 6 }}
{{- end }}
