# The tag is not part of what a key is matched against.
apiVersion: v1
kind: Namespace
metadata: {name: key-with-tag}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: key-with-tag}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"private.test/team/ray:2.52.0": {"username": "alice", "password": "wonderland"}}}'
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: key-with-tag}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
