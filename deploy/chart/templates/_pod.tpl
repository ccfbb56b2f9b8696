{{- /* Variables of a container that has these resources. */}}
{{- define "slipway.heap" }}
            {{- if ((. | default dict).limits).memory }}
            # JDK 17 finds no limit under Linux 6.12 and later, and would size its heap by the node.
            - name: MEMORY_LIMIT
              valueFrom: {resourceFieldRef: {resource: limits.memory}}
            - name: JDK_JAVA_OPTIONS
              value: -XX:MaxRAM=$(MEMORY_LIMIT)
            {{- end }}
{{- end }}

{{- /* The end of a container, and of its Pod. */}}
{{- define "slipway.podEnd" }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 512Mi}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{ toJson . }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{ toJson . }}
      {{- end }}
{{- end }}
