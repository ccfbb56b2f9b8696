# An sbatch script, unchanged. The spec's fields outrank its header, as a command line would.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: existing-script
spec:
  workingDir: $SCRATCH
  timeLimit: 10m
  script:
    args: [small]
    inline: |
      #!/bin/bash
      #SBATCH --job-name=solve
      #SBATCH --nodes=2
      #SBATCH --time=02:00:00
      #SBATCH --output=%x-%j.out
      echo "solving the $1 case in $SLURM_SUBMIT_DIR"
      srun slipway-init --quiet -- sh -c 'echo "rank $RANK of $WORLD_SIZE"'
