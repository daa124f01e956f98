# The node's login is tried after the pod's is refused.
apiVersion: v1
kind: Namespace
metadata: {name: node-login-after-stale-secret}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: node-login-after-stale-secret}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"nodes.test": {"username": "alice", "password": "expired"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: node-login-after-stale-secret}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: nodes.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
