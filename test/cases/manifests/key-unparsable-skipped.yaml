# A key that is no URL is skipped.
apiVersion: v1
kind: Namespace
metadata: {name: key-unparsable-skipped}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-unparsable-skipped}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"not a host:port": {"username": "alice", "password": "expired"}, "private.test": {"username": "alice", "password": "wonderland"}}}'
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-unparsable-skipped}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
