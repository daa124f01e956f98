# The pods run on another cluster, whose secrets are its own.
apiVersion: v1
kind: Namespace
metadata: {name: managed-elsewhere-cluster}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: managed-elsewhere-cluster}
spec:
  managedBy: kueue.x-k8s.io/multikueue
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0}]
        imagePullSecrets: [{name: login}]
        serviceAccountName: trainer
