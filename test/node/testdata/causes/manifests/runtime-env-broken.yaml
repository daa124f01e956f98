# KubeRay's error repeats the whole text.
apiVersion: v1
kind: Namespace
metadata: {name: runtime-env-broken}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: runtime-env-broken}
spec:
  entrypoint: python train.py
  runtimeEnvYAML: "env_vars: [TOKEN: do-not-repeat"
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
          - name: ray
            image: public.test/open/ray:2.52.0
            imagePullPolicy: Always
