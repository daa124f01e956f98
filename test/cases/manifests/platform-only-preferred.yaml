# A preferred affinity pins nothing.
apiVersion: v1
kind: Namespace
metadata: {name: platform-only-preferred}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: platform-only-preferred}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: public.test/open/ray:2.52.0}]
        affinity:
          nodeAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference: {matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [arm64]}]}
