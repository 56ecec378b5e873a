# A StatefulSet, so that each hub has a lasting volume for its backups.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: ravelin-hub
spec:
  # The certificate and the invite's secret are in the database, so any replica can answer.
  replicas: 2
  # Otherwise a hub that cannot start holds up the other, and the update that would mend it.
  podManagementPolicy: Parallel
  serviceName: ravelin-hub
  selector:
    matchLabels:
      app.kubernetes.io/name: ravelin-hub
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ravelin-hub
    spec:
      serviceAccountName: ravelin-hub
      securityContext:
        # A new volume is root's. This gives it to the image's group, and only once, or each start
        # would open the hub's private files to that group.
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
      # Services would add variables of their own whose names start with RAVELIN_.
      enableServiceLinks: false
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: ravelin-hub
      containers:
        - name: hub
          image: ravelin:0.1.1
          args:
            - hub
            - --data=/data
            - --settings=/etc/ravelin/settings.toml
            - "--listen=[::]:7777"
            - --admin-listen=0.0.0.0:9090
          env:
            - name: RAVELIN_DATABASE
              valueFrom:
                secretKeyRef: {name: ravelin-database, key: url}
          ports:
            - {name: https, containerPort: 7777}
            - {name: admin, containerPort: 9090}
          # The end of a failed run's log goes into the pod's status.
          terminationMessagePolicy: FallbackToLogsOnError
          # The first start after an upgrade may back up the database and migrate it: 20 minutes.
          startupProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 2
            failureThreshold: 600
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # Requests still arrive for a moment after the pod has left the Service.
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: settings, mountPath: /etc/ravelin, readOnly: true}
      volumes:
        - name: settings
          configMap: {name: ravelin-hub}
  # The claims outlive the pods, and the StatefulSet too.
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          # Room for `backups_kept` in hub.toml and a few more, at about 600 MB each.
          requests: {storage: 20Gi}
---
# Games pin the hub's certificate, so the balancer must pass TCP through and not end TLS.
apiVersion: v1
kind: Service
metadata:
  name: ravelin-hub
spec:
  type: LoadBalancer
  # The hub limits logins and sign-ups by address, so it must see the player's and not a node's.
  externalTrafficPolicy: Local
  selector:
    app.kubernetes.io/name: ravelin-hub
  ports:
    - {name: https, port: 7777, targetPort: https}
