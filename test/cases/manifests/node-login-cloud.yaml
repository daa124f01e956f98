# The node logs in to a cloud registry, which nothing declares.
apiVersion: v1
kind: Namespace
metadata: {name: node-login-cloud}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: node-login-cloud}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: '123456789012.dkr.ecr.eu-west-1.amazonaws.com/team/ray:2.52.0'}]}
