# A dockercfg secret holds the newer layout.
apiVersion: v1
kind: Namespace
metadata: {name: layout-legacy-with-auths}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: layout-legacy-with-auths}
type: kubernetes.io/dockercfg
stringData: {.dockercfg: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: layout-legacy-with-auths}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
