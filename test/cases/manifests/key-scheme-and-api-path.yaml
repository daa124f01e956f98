# A key loses its scheme and a leading /v2/.
apiVersion: v1
kind: Namespace
metadata: {name: key-scheme-and-api-path}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-scheme-and-api-path}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"http://private.test/v2/": {"username": "alice", "password": "wonderland"}}}'
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-scheme-and-api-path}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
