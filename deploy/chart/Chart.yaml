apiVersion: v2
name: slipway
description: Runs SlurmJob resources on a Slurm cluster, under an ordinary account.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
