# A RayJob's own right is not enough for its cluster's pods.
apiVersion: v1
kind: Namespace
metadata: {name: finalizer-job-lacks-child}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: finalizers, namespace: finalizer-job-lacks-child}
rules: [{apiGroups: [ray.io], resources: [rayjobs/finalizers], verbs: [update]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: finalizers, namespace: finalizer-job-lacks-child}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: finalizers}
subjects: [{kind: ServiceAccount, name: kuberay-operator, namespace: ray-system}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: finalizer-job-lacks-child}
spec:
  entrypoint: 'python train.py'
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
