# Under Always the registry is asked even for an image that the node holds.
apiVersion: v1
kind: Namespace
metadata: {name: held-but-always}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: held-but-always}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:held, imagePullPolicy: Always}]}
