# A password that is a JSON number cannot be decoded.
apiVersion: v1
kind: Namespace
metadata: {name: undecodable-number}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: undecodable-number}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: pin, namespace: undecodable-number}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"other.test": {"username": "alice", "password": 1234}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: undecodable-number}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}, {name: pin}]
