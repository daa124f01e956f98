# A right for the job's name does not cover the child's.
apiVersion: v1
kind: Namespace
metadata: {name: finalizer-named-for-parent}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: finalizers, namespace: finalizer-named-for-parent}
rules:
- apiGroups: [ray.io]
  resources: [rayjobs/finalizers, rayclusters/finalizers]
  verbs: [update]
  resourceNames: [train]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: finalizers, namespace: finalizer-named-for-parent}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: finalizers}
subjects: [{kind: ServiceAccount, name: kuberay-operator, namespace: ray-system}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: finalizer-named-for-parent}
spec:
  entrypoint: 'python train.py'
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
