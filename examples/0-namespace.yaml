# What the examples expect to find: a namespace whose default account can pull from a private
# registry, a second pull secret, and an ImageStream; one with Pod Security; and one with a quota.
# The hosts are the demo's own registry.
apiVersion: v1
kind: Namespace
metadata:
  name: ml
---
apiVersion: v1
kind: Secret
metadata:
  name: team-registry
  namespace: ml
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'
---
apiVersion: v1
kind: Secret
metadata:
  name: hub-login
  namespace: ml
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"hub.test": {"username": "alice", "password": "wonderland"}}}'
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: default
  namespace: ml
imagePullSecrets:
- name: team-registry
---
apiVersion: image.openshift.io/v1
kind: ImageStream
metadata:
  name: ray-runtime
  namespace: ml
spec:
  lookupPolicy:
    local: true
  tags:
  - name: stable
    from: {kind: DockerImage, name: "private.test/team/ray:2.52.0"}
# OpenShift writes this part when it imports the tag.
status:
  tags:
  - tag: stable
    items:
    - image: sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
      dockerImageReference: private.test/team/ray@sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
      generation: 1
---
apiVersion: v1
kind: Namespace
metadata:
  name: secure
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: secure}
---
apiVersion: v1
kind: Namespace
metadata: {name: batch}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: batch}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: batch}
spec:
  hard: {limits.cpu: 4}
