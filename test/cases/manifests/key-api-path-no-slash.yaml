# /v1 with no slash after it stays a path.
apiVersion: v1
kind: Namespace
metadata: {name: key-api-path-no-slash}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-api-path-no-slash}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"https://private.test/v1": {"username": "alice", "password": "wonderland"}}}'
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-api-path-no-slash}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
