package dev.slipway.init.pack;

import dev.slipway.init.job.Host;
import dev.slipway.init.launcher.Launcher;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The real node, through the launcher's worker.c. */
record LauncherElements(Launcher launcher) implements ElementHost {
  @Override
  public void start(int slot, String label, Start start) {
    launcher.startElement(
        slot, label, start.directory(), start.cpus(), start.command(), start.env().entries());
  }

  @Override
  public void kill(int slot, int signal) {
    launcher.kill(slot, signal);
  }

  @Override
  public Host.@Nullable Event await(long millis) {
    return Host.event(launcher.await(Math.max(0, millis)));
  }

  @Override
  public long flush() throws IOException {
    List<String> sizeAndError = launcher.flush();
    if (!sizeAndError.get(1).isEmpty()) {
      throw new IOException("the elements' output cannot be written: " + sizeAndError.get(1));
    }
    return Long.parseLong(sizeAndError.get(0));
  }

  @Override
  public long millis() {
    return System.currentTimeMillis();
  }
}
