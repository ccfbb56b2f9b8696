---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: slurmlogins.slipway.dev
spec:
  group: slipway.dev
  names:
    kind: SlurmLogin
    categories:
    - slipway
    plural: slurmlogins
    singular: slurmlogin
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.user
      name: User
      priority: 0
      type: string
    - jsonPath: .spec.authentication
      name: Authentication
      priority: 0
      type: string
    - jsonPath: ".status.conditions[0].status"
      name: Ready
      priority: 0
      type: string
    - jsonPath: ".status.conditions[0].reason"
      name: Reason
      priority: 0
      type: string
    - jsonPath: .status.expirationTime
      name: Expires
      priority: 0
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              authentication:
                description: With Key the operator makes one. With Interactive it holds a session that kubectl slurm login opens.
                enum:
                - Interactive
                - Key
                type: string
              rotation:
                description: Any change has the key replaced.
                type: integer
              user:
                description: The Unix account.
                maxLength: 64
                pattern: "^[A-Za-z0-9_][A-Za-z0-9_.@-]*$"
                type: string
            required:
            - authentication
            - user
            type: object
            description: What is wanted.
          status:
            properties:
              conditions:
                description: Ready.
                items:
                  properties:
                    lastTransitionTime:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                    reason:
                      type: string
                    status:
                      type: string
                    type:
                      type: string
                  type: object
                  required:
                  - type
                  - status
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - type
              expirationTime:
                description: When the operator will end the session.
                type: string
              observedGeneration:
                default: -1
                description: The generation of the spec that this status describes.
                type: integer
              publicKey:
                description: The line for the account's authorized_keys.
                type: string
            type: object
            description: What the operator found.
            default:
              observedGeneration: -1
        type: object
        description: A namespace's own account on the SlurmCluster of the same name.
        required:
        - spec
    served: true
    storage: true
    subresources:
      status: {}
