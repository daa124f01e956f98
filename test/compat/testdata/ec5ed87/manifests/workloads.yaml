apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: several-pods, namespace: ml}
spec:
  rayVersion: 2.52.0
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: "private.test/team/ray:2.52.0"}]
  workerGroupSpecs:
  - groupName: hidden-secret
    replicas: 1
    template:
      spec:
        imagePullSecrets: [{name: other}]
        containers: [{name: ray, image: "private.test/team/ray:2.52.0"}]
  - groupName: missing-tag
    replicas: 1
    template:
      spec:
        serviceAccountName: trainer
        containers: [{name: ray, image: "public.test/open/ray:2.51.0", imagePullPolicy: Always}]
  - groupName: arm
    replicas: 1
    template:
      spec:
        nodeSelector: {kubernetes.io/arch: arm64}
        containers: [{name: ray, image: "public.test/open/ray:2.52.0"}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: autoscaling, namespace: ml}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: "private.test/team/ray:2.52.0"}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: selector, namespace: ml}
spec:
  entrypoint: python train.py
  clusterSelector: {ray.io/cluster: several-pods}
---
apiVersion: ray.io/v1
kind: RayService
metadata: {name: finalizers, namespace: ml}
spec:
  rayClusterConfig:
    headGroupSpec:
      template:
        spec:
          containers: [{name: ray, image: "public.test/open/ray:2.52.0"}]
---
apiVersion: ray.io/v1
kind: RayCronJob
metadata: {name: missing-account, namespace: ml}
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    entrypoint: python train.py
    rayClusterSpec:
      headGroupSpec:
        template:
          spec:
            serviceAccountName: nightly
            containers: [{name: ray, image: "public.test/open/ray:2.52.0"}]
