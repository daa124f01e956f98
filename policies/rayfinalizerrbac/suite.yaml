apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
metadata:
  name: ray-finalizer-rbac
tests:
  - name: ray-finalizer-rbac
    template: ../../templates/gator/ray-finalizer-rbac.yaml
    constraint: samples/constraint.yaml
    cases:
      - name: allowed
        object: samples/allowed.yaml
        inventory: [samples/answers.yaml]
        assertions:
          - violations: no
      - name: denied
        object: samples/denied.yaml
        inventory: [samples/answers.yaml]
        assertions:
          - violations: 1
          - message: '^finalizer-forbidden: .*rayclusters/finalizers'
      - name: no answers
        object: samples/allowed.yaml
        assertions:
          - message: '^answer-missing: '
