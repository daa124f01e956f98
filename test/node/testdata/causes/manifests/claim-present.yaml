# The claim exists and is bound.
apiVersion: v1
kind: Namespace
metadata: {name: claim-present}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: claim-present}
spec:
  capacity: {storage: 1Mi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /tmp}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: models, namespace: claim-present}
spec:
  volumeName: claim-present
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Mi}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: claim-present}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          volumeMounts: [{name: data, mountPath: /data}]
        volumes: [{name: data, persistentVolumeClaim: {claimName: models}}]
