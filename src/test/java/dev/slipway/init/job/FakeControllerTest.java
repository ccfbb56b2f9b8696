package dev.slipway.init.job;

import dev.slipway.run.JobDirectory;
import dev.slipway.site.FakeLoginNode;
import dev.slipway.site.FakeSlurm;
import java.time.InstantSource;

class FakeControllerTest implements SlurmContract {
  private final FakeSlurm slurm = new FakeSlurm();

  @Override
  public FakeController running(boolean withTasks) {
    FakeSlurm.Row row = new FakeSlurm.Row();
    row.run = new FakeLoginNode(InstantSource.system()).run(new JobDirectory("/state", "key"));
    row.dependency = "";
    row.state = "RUNNING";
    slurm.rows.add(row);
    FakeController controller = new FakeController(slurm, row, 2);
    controller.tasks = withTasks ? signal -> {} : null;
    return controller;
  }

  @Override
  public Slurm replaced() {
    FakeController controller = running(false);
    controller.replaced = true;
    return controller;
  }

  @Override
  public Slurm forgotten() {
    Slurm controller = running(false);
    slurm.rows.clear();
    return controller;
  }

  @Override
  public Slurm withoutController() {
    FakeController controller = running(false);
    controller.fate = () -> FakeController.Fate.NOT_SENT;
    return controller;
  }
}
