package dev.slipway.cli.files;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.follow.Background;
import dev.slipway.cli.kube.Jobs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A folder that is being read while the plugin gets its credentials, which takes about as long. */
public final class PendingSnapshot {
  private final Supplier<SnapshotUpload> reading;

  public PendingSnapshot(Path folder, FolderLimits limits) {
    reading = Background.ahead(() -> new SnapshotUpload(folder, limits));
  }

  /** Also says what is left out. */
  public SnapshotUpload await() {
    SnapshotUpload snapshot = reading.get();
    snapshot.tellLeftOut();
    return snapshot;
  }

  /** Makes the folder a job's source. With no server it is only named, and not sent. */
  public void attach(ObjectNode job, @Nullable Jobs jobs) throws IOException, InterruptedException {
    SnapshotUpload snapshot = await();
    job.withObjectProperty("spec").putObject("source").put("snapshot", snapshot.digest());
    if (jobs != null) {
      snapshot.send(jobs, job.at("/spec/cluster").textValue());
    }
  }
}
