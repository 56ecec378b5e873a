apiVersion: v1
kind: ServiceAccount
metadata:
  name: ravelin-hub
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ravelin-hub
rules:
  # The reply names the server, so the hub needs to read nothing.
  - apiGroups: [allocation.agones.dev]
    resources: [gameserverallocations]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ravelin-hub
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ravelin-hub
subjects:
  - kind: ServiceAccount
    name: ravelin-hub
