apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: ravelin
spec:
  # No `replicas`: the autoscaler sets it, and each apply would set it back.
  template:
    spec:
      ports:
        # The server tells players the first port.
        - {name: game, portPolicy: Dynamic, protocol: UDP, containerPort: 7777}
      # The server reports every 2 s. This allows a minute of silence, for loading a large world.
      health:
        initialDelaySeconds: 10
        periodSeconds: 10
        failureThreshold: 6
      lists:
        players:
          # Keep it equal to `max_players` in world.toml.
          capacity: 200
      # SIGTERM saves the world, so a node's upgrade may stop it. Packing the cluster may not.
      eviction:
        safe: OnUpgrade
      template:
        metadata:
          labels:
            app.kubernetes.io/name: ravelin-world
        spec:
          # With Agones' default, Never, a failed pod is replaced at once and its log is lost.
          restartPolicy: OnFailure
          # The last save waits up to 60 s for a database that is away.
          terminationGracePeriodSeconds: 75
          # Services would add variables of their own whose names start with RAVELIN_.
          enableServiceLinks: false
          containers:
            # No probes: Agones adds its own, and the admin port is shut until there is a world.
            - name: world
              image: ravelin:0.1.1
              args:
                - serve
                - --data=/data
                - --settings=/etc/ravelin/settings.toml
                - "--listen=[::]:7777"
                - --admin-listen=0.0.0.0:9090
              env:
                - name: RAVELIN_DATABASE
                  valueFrom:
                    secretKeyRef: {name: ravelin-database, key: url}
              ports:
                - {name: admin, containerPort: 9090}
              # The end of a failed run's log goes into the pod's status.
              terminationMessagePolicy: FallbackToLogsOnError
              # No limit on CPU, because throttling makes ticks late.
              resources:
                requests: {cpu: "1", memory: 1Gi}
                limits: {memory: 2Gi}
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
            - name: data
              emptyDir: {}
            - name: settings
              configMap: {name: ravelin-world}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: ravelin
spec:
  fleetName: ravelin
  policy:
    type: Buffer
    # Two servers wait for a world, so that a player need not wait for a pod.
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 10
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
