# An image's ID is not a name.
apiVersion: v1
kind: Namespace
metadata: {name: name-bare-id}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: name-bare-id}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: '0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef'}]}
