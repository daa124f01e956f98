apiVersion: config.openshift.io/v1
kind: Image
metadata:
  name: cluster
status:
  internalRegistryHostname: image-registry.openshift-image-registry.svc:5000
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: system:image-puller
rules:
- {apiGroups: ["", image.openshift.io], resources: [imagestreams/layers], verbs: [get]}
---
apiVersion: v1
kind: Namespace
metadata:
  name: openshift-config
---
# The nodes' own login.
apiVersion: v1
kind: Secret
metadata:
  name: pull-secret
  namespace: openshift-config
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"registry.redhat.io": {"username": "alice", "password": "wonderland"}}}'
