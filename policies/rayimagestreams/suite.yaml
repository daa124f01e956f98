apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
metadata:
  name: ray-image-streams
tests:
  - name: ray-image-streams
    template: ../../templates/gator/ray-image-streams.yaml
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
          - message: '^imagestream-unresolved: '
      - name: no answers
        object: samples/allowed.yaml
        assertions:
          - message: '^answer-missing: '
