# A required affinity pins the platform.
apiVersion: v1
kind: Namespace
metadata: {name: platform-by-affinity}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: platform-by-affinity}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: public.test/open/ray:2.52.0-aarch64}]
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]}]
