# The CRD takes a label that a pod may not have.
apiVersion: v1
kind: Namespace
metadata: {name: label-invalid}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: label-invalid}
spec:
  headGroupSpec:
    template:
      metadata: {labels: {owner: ml team}}
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
