# The image runs as root, but the pod sets a user.
apiVersion: v1
kind: Namespace
metadata: {name: non-root-with-user}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: non-root-with-user}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          securityContext: {runAsNonRoot: true}
        securityContext: {runAsUser: 1000}
