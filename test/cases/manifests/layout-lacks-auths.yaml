# A dockerconfigjson secret holds the older layout.
apiVersion: v1
kind: Namespace
metadata: {name: layout-lacks-auths}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: layout-lacks-auths}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"private.test": {"username": "alice", "password": "wonderland"}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: layout-lacks-auths}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
