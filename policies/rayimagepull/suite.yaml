apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
metadata:
  name: ray-image-pull
tests:
  - name: ray-image-pull
    template: ../../templates/gator/ray-image-pull.yaml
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
          - message: '^image-not-found: .* Did you mean 2.52.0'
      - name: no answers
        object: samples/allowed.yaml
        assertions:
          - message: '^answer-missing: '
