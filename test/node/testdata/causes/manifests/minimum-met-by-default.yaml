# The head sets no resources, and the LimitRange gives it the minimum.
apiVersion: v1
kind: Namespace
metadata: {name: minimum-met-by-default}
---
apiVersion: v1
kind: LimitRange
metadata: {name: team, namespace: minimum-met-by-default}
spec:
  limits: [{type: Container, min: {memory: 300Mi}}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: minimum-met-by-default}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
