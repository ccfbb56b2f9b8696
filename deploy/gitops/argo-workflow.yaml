# A Slurm job as a step of an Argo workflow. Its service account needs the ClusterRole slipway-user.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: train-
spec:
  entrypoint: train
  templates:
    - name: train
      resource:
        action: create
        # Deleting the workflow then deletes the SlurmJob, which cancels the job.
        setOwnerReference: true
        successCondition: status.phase == Succeeded
        failureCondition: status.phase == Failed
        manifest: |
          apiVersion: slipway.dev/v1alpha1
          kind: SlurmJob
          metadata:
            generateName: train-
          spec:
            nodes: 2
            command: [hostname]
      outputs:
        parameters:
          - name: directory
            valueFrom: {jsonPath: "{.status.directory}"}
