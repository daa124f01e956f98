# The scheduler wants a claim even if no container mounts it.
apiVersion: v1
kind: Namespace
metadata: {name: claim-not-mounted}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: claim-not-mounted}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
        volumes: [{name: data, persistentVolumeClaim: {claimName: models}}]
