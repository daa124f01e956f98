apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
metadata:
  name: raygate
tests:
  - name: raygate
    template: ../../templates/gator/raygate.yaml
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
      - name: wrapped
        object: samples/wrapped.yaml
        inventory: [samples/answers.yaml]
        assertions:
          - violations: 1
          - message: '^image-not-found: .*\[spec.components\[0\].template.spec.headGroupSpec'
      - name: finalizer-forbidden
        object: samples/finalizer-forbidden.yaml
        inventory: [samples/answers.yaml]
        assertions:
          - violations: 1
          - message: '^finalizer-forbidden: '
      - name: imagestream-unresolved
        object: samples/imagestream-unresolved.yaml
        inventory: [samples/answers.yaml]
        assertions:
          - violations: 1
          - message: '^imagestream-unresolved: '
      - name: secret-undecodable
        object: samples/secret-undecodable.yaml
        inventory: [samples/answers.yaml]
        assertions:
          - violations: 1
          - message: '^secret-undecodable: '
      - name: version-skew
        object: samples/version-skew.yaml
        inventory: [samples/answers.yaml]
        assertions:
          - violations: 1
          - message: '^version-skew: '
