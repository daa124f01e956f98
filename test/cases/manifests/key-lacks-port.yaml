# A key without a port does not match a host with one.
apiVersion: v1
kind: Namespace
metadata: {name: key-lacks-port}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-lacks-port}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"ported.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-lacks-port}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: ported.test:5000/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
