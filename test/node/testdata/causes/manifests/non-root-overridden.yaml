# The container takes the pod's runAsNonRoot back.
apiVersion: v1
kind: Namespace
metadata: {name: non-root-overridden}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: non-root-overridden}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          securityContext: {runAsNonRoot: false}
        securityContext: {runAsNonRoot: true}
