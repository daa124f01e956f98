# Each verdict rests on a lookup, a kind or a key of config.yaml that this release added.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: references, namespace: ml}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          envFrom: [{configMapRef: {name: settings}}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: rejected, namespace: ml}
spec:
  entrypoint: python train.py
  ttlSecondsAfterFinished: 60
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers: [{name: ray, image: "public.test/open/ray:2.52.0"}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: pull-through, namespace: ml}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: "public.test/cached/ray:2.52.0"}]
---
apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata: {name: wrapped, namespace: ml}
spec:
  components:
  - template:
      apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {name: inner}
      spec:
        headGroupSpec:
          template:
            spec:
              containers: [{name: ray, image: "public.test/open/ray:2.51.0"}]
