# Lightning reads Slurm's variables itself, so num_nodes and devices must agree with nodes and
# tasksPerNode. It saves on USR1, and then requeues the job.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata: {name: lightning}
spec:
  nodes: 2
  tasksPerNode: 1
  checkpoint: {signal: USR1}
  restart: {when: [TimeLimit]}
  command: [/opt/python/bin/python, -c]
  args:
    - |
      import lightning, torch

      class Model(lightning.LightningModule):
          def __init__(self):
              super().__init__()
              self.layer = torch.nn.Linear(1, 1)

          def training_step(self, batch):
              return self.layer(batch).square().mean()

          def configure_optimizers(self):
              return torch.optim.SGD(self.parameters(), lr=0.1)

      trainer = lightning.Trainer(accelerator="cpu", strategy="ddp", num_nodes=2, devices=1, max_epochs=1)
      trainer.fit(Model(), torch.utils.data.DataLoader(torch.ones(20, 1)))
      print(f"rank {trainer.global_rank} of {trainer.world_size} took {trainer.global_step} steps")
