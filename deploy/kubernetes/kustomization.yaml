# Two hubs and a fleet of worlds, for a cluster that can reach a PostgreSQL. It needs Agones, a
# default StorageClass, and a network plugin that enforces NetworkPolicies.
#
# 1. Push the image to your registry, and name it under `images`.
# 2. Put the hub's public name in hub.toml.
# 3. Open Agones' UDP ports on the nodes: 7000 to 8000 by default.
# 4. In this folder:
#      kubectl -n default create secret generic ravelin-database --from-literal=url=postgres://...
#      kubectl apply -k .
#      kubectl -n default exec ravelin-hub-0 -- ravelin admin --data /data invite
#
# Each hub backs up the whole database to /data/backups, on a volume of its own.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

# Another one must be among Agones' `gameservers.namespaces`.
namespace: default

images:
  - name: ravelin
    newName: ravelin
    newTag: 0.1.1

resources:
  - hub.yaml
  - hub-access.yaml
  - fleet.yaml
  - network-policy.yaml

# Settings are read only at the start. A generated name changes with them, which replaces the hubs
# and the waiting servers. A server that has a world keeps its settings until it stops.
configMapGenerator:
  - name: ravelin-hub
    files: [settings.toml=hub.toml]
  - name: ravelin-world
    files: [settings.toml=world.toml]

configurations:
  - references.yaml
