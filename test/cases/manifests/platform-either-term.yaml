# Terms are alternatives, and one of them fits the image.
apiVersion: v1
kind: Namespace
metadata: {name: platform-either-term}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: platform-either-term}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: public.test/open/ray:2.52.0}]
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - {matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [arm64]}]}
              - {matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]}
