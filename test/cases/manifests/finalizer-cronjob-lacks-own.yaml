# A RayCronJob needs its own right to create its jobs.
apiVersion: v1
kind: Namespace
metadata: {name: finalizer-cronjob-lacks-own}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: finalizers, namespace: finalizer-cronjob-lacks-own}
rules: [{apiGroups: [ray.io], resources: [rayjobs/finalizers, rayclusters/finalizers], verbs: [update]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: finalizers, namespace: finalizer-cronjob-lacks-own}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: finalizers}
subjects: [{kind: ServiceAccount, name: kuberay-operator, namespace: ray-system}]
---
apiVersion: ray.io/v1
kind: RayCronJob
metadata: {name: train, namespace: finalizer-cronjob-lacks-own}
spec:
  schedule: '@every 5s'
  jobTemplate:
    spec:
      entrypoint: 'python train.py'
      rayClusterSpec:
        headGroupSpec:
          template:
            spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
