# A server, builders and GPU workers. Set the addresses, the image and the node selector, and make these first:
#   Secret server     PGPASSWORD, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, PACEPROOF_TEMPORAL_API_KEY
#   Secret worker     the last three, with an S3 key that reaches only exchange/
#   Secret registry   from `kubectl create secret docker-registry`
#   Claim weights     the models, which many nodes can read
apiVersion: v1
kind: Namespace
metadata: {name: paceproof}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: fleet, namespace: paceproof}
data:
  PACEPROOF_TEMPORAL: temporal.example:7233
  PACEPROOF_TEMPORAL_NAMESPACE: paceproof
  PACEPROOF_TEMPORAL_TLS: "true"
  PACEPROOF_S3: s3://paceproof
  PACEPROOF_S3_ENDPOINT: https://s3.example
  PACEPROOF_REGISTRY: registry.example/engines
---
# It holds the signing key and the operator's token.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: server, namespace: paceproof}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 50Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: server, namespace: paceproof}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector: {matchLabels: {app: server}}
  template:
    metadata: {labels: {app: server}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: server
          image: registry.example/paceproof:0.1.0
          args: [serve, --host, 0.0.0.0]
          env: [{name: PACEPROOF_DATABASE, value: "postgresql://paceproof@postgres.example/paceproof"}]
          envFrom: [{configMapRef: {name: fleet}}, {secretRef: {name: server}}]
          ports: [{name: http, containerPort: 8321}]
          readinessProbe: {httpGet: {path: /health, port: http}, timeoutSeconds: 10}
          resources: {requests: {cpu: 2, memory: 8Gi}, limits: {memory: 8Gi}}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: state, mountPath: /state}
            - {name: weights, mountPath: /models, readOnly: true}
      volumes:
        - {name: state, persistentVolumeClaim: {claimName: server}}
        - {name: weights, persistentVolumeClaim: {claimName: weights, readOnly: true}}
---
apiVersion: v1
kind: Service
metadata: {name: server, namespace: paceproof}
spec:
  selector: {app: server}
  ports: [{name: http, port: 80, targetPort: http}]
---
# No two workers share a node, so no build or other trial runs beside a timed one.
apiVersion: apps/v1
kind: Deployment
metadata: {name: trials, namespace: paceproof}
spec:
  replicas: 2
  # A new pod could not be placed beside the old one.
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  selector: {matchLabels: {app: trials}}
  template:
    metadata: {labels: {app: trials, part: worker}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      hostUsers: false
      securityContext: {runAsUser: 0, fsGroup: 1000}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {part: worker}}}
      nodeSelector: {nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}
      tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
      containers:
        - name: worker
          image: registry.example/paceproof:0.1.0
          # It is the pod's root only until it has mounted a /proc that NVIDIA's runtime has not covered.
          command: [/opt/paceproof/deploy/gpu-entrypoint, paceproof]
          args: [worker, --class, h100, --only, trials]
          env:
            - {name: PACEPROOF_WORKER_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: DOCKER_CONFIG, value: /registry}
          envFrom: [{configMapRef: {name: fleet}}, {secretRef: {name: worker}}]
          resources:
            requests: &trials {cpu: 16, memory: 128Gi, nvidia.com/gpu: 1}
            limits: *trials
          # bubblewrap makes namespaces and mounts /proc, which the defaults forbid.
          securityContext:
            capabilities: {drop: [ALL], add: [SYS_ADMIN, SETUID, SETGID, SETPCAP]}
            procMount: Unmasked
            seccompProfile: {type: Unconfined}
            appArmorProfile: {type: Unconfined}
          volumeMounts:
            - {name: state, mountPath: /state}
            - {name: registry, mountPath: /registry, readOnly: true}
            - {name: weights, mountPath: /models, readOnly: true}
      volumes:
        - {name: state, emptyDir: {}}
        - {name: registry, secret: {secretName: registry, items: [{key: .dockerconfigjson, path: config.json}]}}
        - {name: weights, persistentVolumeClaim: {claimName: weights, readOnly: true}}
---
# Builds need no GPU and no weights.
apiVersion: apps/v1
kind: Deployment
metadata: {name: builds, namespace: paceproof}
spec:
  replicas: 1
  # A new pod could not be placed beside the old one.
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  selector: {matchLabels: {app: builds}}
  template:
    metadata: {labels: {app: builds, part: worker}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      hostUsers: false
      securityContext: {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {part: worker}}}
      containers:
        - name: worker
          image: registry.example/paceproof:0.1.0
          args: [worker, --class, h100, --only, builds]
          env:
            - {name: PACEPROOF_WORKER_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: DOCKER_CONFIG, value: /registry}
          envFrom: [{configMapRef: {name: fleet}}, {secretRef: {name: worker}}]
          resources:
            requests: &builds {cpu: 16, memory: 64Gi}
            limits: *builds
          # bubblewrap makes namespaces and mounts /proc, which the defaults forbid.
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            procMount: Unmasked
            seccompProfile: {type: Unconfined}
            appArmorProfile: {type: Unconfined}
          volumeMounts:
            - {name: state, mountPath: /state}
            - {name: registry, mountPath: /registry, readOnly: true}
      volumes:
        - {name: state, emptyDir: {}}
        - {name: registry, secret: {secretName: registry, items: [{key: .dockerconfigjson, path: config.json}]}}
