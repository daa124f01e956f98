# A required affinity rules out the image's only platform.
apiVersion: v1
kind: Namespace
metadata: {name: platform-excluded}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: platform-excluded}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: public.test/open/ray:2.52.0-aarch64}]
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/arch, operator: NotIn, values: [arm64]}]}]
