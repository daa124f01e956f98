# The node holds a private image, so no secret is needed.
apiVersion: v1
kind: Namespace
metadata: {name: held-private-image}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: held-private-image}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:held, imagePullPolicy: IfNotPresent}]}
