# The node logs in to a registry that the configuration declares.
apiVersion: v1
kind: Namespace
metadata: {name: node-login-declared}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: node-login-declared}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: nodes.test/team/ray:2.52.0}]}
