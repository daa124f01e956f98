apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Secret
  metadata:
    name: encoded
  type: kubernetes.io/dockerconfigjson
  data:
    .dockerconfigjson: BASE64
    name: BASE64
- apiVersion: v1
  kind: Secret
  metadata:
    name: hosts
    namespace: ml
  type: kubernetes.io/dockerconfigjson
  stringData:
    .dockerconfigjson: '{"auths": {"SECRET": {}, "https://alice:SECRET@eu.corp.test/?token=SECRET": {"username": "alice", "password": "SECRET"}}}'
