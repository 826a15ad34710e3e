{{- if not .Values.postgresql.url -}}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "khlong.name" . }}
  labels:
    {{- include "khlong.labels" . | nindent 4 }}
spec:
  replicas: {{ include "khlong.replicas" . }}
  serviceName: {{ include "khlong.name" . }}
  selector:
    matchLabels:
      {{- include "khlong.selector" . | nindent 6 }}
  template:
    {{- include "khlong.pod" . | nindent 4 }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.persistence.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ quote .Values.persistence.size }}
{{- end }}
