# A name may have a dot, but not for KubeRay.
apiVersion: v1
kind: Namespace
metadata: {name: service-name-dot}
---
apiVersion: ray.io/v1
kind: RayService
metadata: {name: llama-3.1, namespace: service-name-dot}
spec:
  rayClusterConfig:
    headGroupSpec:
      template:
        spec:
          containers:
          - name: ray
            image: public.test/open/ray:2.52.0
            imagePullPolicy: Always
