{{- define "khlong.name" -}}
{{- ternary .Release.Name (printf "%s-khlong" .Release.Name) (contains "khlong" .Release.Name) | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{- define "khlong.selector" -}}
app.kubernetes.io/name: khlong
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "khlong.labels" -}}
{{ include "khlong.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "khlong.scheme" -}}
{{- if .Values.tls.existingSecret }}https{{ else }}http{{ end -}}
{{- end }}

{{- define "khlong.url" -}}
{{ include "khlong.scheme" . }}://{{ include "khlong.name" . }}.{{ .Release.Namespace }}.svc:{{ .Values.service.port }}
{{- end }}

{{- define "khlong.replicas" -}}
{{- if not (kindIs "invalid" .Values.replicas) }}{{ int .Values.replicas }}{{ else if .Values.postgresql.url }}3{{ else }}1{{ end -}}
{{- end }}

{{- define "khlong.check" -}}
{{- if not (or .Values.auth.existingSecret .Values.auth.allowAnonymous) }}
{{- fail "Set auth.existingSecret to a Secret with access keys, or auth.allowAnonymous=true to let in anyone who can reach the Service" }}
{{- end }}
{{- if and (not .Values.postgresql.url) (gt (include "khlong.replicas" . | int) 1) }}
{{- fail "More than one replica needs postgresql.url, or each would have queues of its own" }}
{{- end }}
{{- if and .Values.postgresql.existingSecret (not .Values.postgresql.url) }}
{{- fail "postgresql.existingSecret needs postgresql.url" }}
{{- end }}
{{- if regexMatch "^[a-z]+://[^/@]*:[^/@]*@|[?&]password=" .Values.postgresql.url }}
{{- fail "Put the password in postgresql.existingSecret, since anyone who can see a pod can read postgresql.url" }}
{{- end }}
{{- range list "host" "port" "data" "store" "advertise-url" "public-url" "access-keys" "allow-anonymous" "tls" "tls-cert" "tls-key" "encryption-key-file" }}
{{- if hasKey $.Values.config . }}
{{- fail (printf "config.%s is set by the chart; see its values.yaml" .) }}
{{- end }}
{{- end }}
{{- if and .Values.serviceMonitor.enabled .Values.auth.existingSecret (not .Values.serviceMonitor.existingSecret) }}
{{- fail "With access keys, the ServiceMonitor needs serviceMonitor.existingSecret" }}
{{- end }}
{{- end }}
