# A cloud registry tells the pod's own login that the tag is missing.
apiVersion: v1
kind: Namespace
metadata: {name: cloud-missing-tag}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: cloud-missing-tag}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"123456789012.dkr.ecr.eu-west-1.amazonaws.com": {"username": "alice", "password": "wonderland"}}}'
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: cloud-missing-tag}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: '123456789012.dkr.ecr.eu-west-1.amazonaws.com/team/ray:9.9.9'}]
        imagePullSecrets: [{name: login}]
