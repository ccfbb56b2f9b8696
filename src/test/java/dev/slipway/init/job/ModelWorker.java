package dev.slipway.init.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.init.input.Environment;
import dev.slipway.init.pack.ElementHost;
import dev.slipway.init.pack.PackWorker;
import dev.slipway.run.pack.ElementLine;
import dev.slipway.run.pack.WorkerName;
import dev.slipway.slurm.IndexSet;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;

/** The real worker of a packed array, on a made-up node whose elements only take time. */
final class ModelWorker implements ElementHost, PackWorker.ElementSetup {
  final SteppedProgram program = new SteppedProgram();
  private final ModelPack pack;
  private final Map<Integer, Process> slots = new HashMap<>();
  private final Queue<Host.Event> events = new ArrayDeque<>();

  /**
   * It takes no step, as on a node whose file system hangs, and its supervisor ends its elements.
   */
  boolean frozen;

  private record Process(int index, long endsAt, int code) {}

  ModelWorker(ModelPack pack, WorkerName name) {
    this.pack = pack;
    program.start(
        () -> {
          try {
            new PackWorker(
                    pack.settings.packing(),
                    pack.directory.records(),
                    name,
                    "node" + name.rank(),
                    program.stepped(Disk.class, pack.disk),
                    program.stepped(ElementHost.class, this),
                    this)
                .run();
            return 0;
          } catch (IOException e) {
            return 125;
          } finally {
            loseElements();
          }
        });
  }

  void signal(int signal) {
    events.add(new Host.Signalled(signal));
  }

  void loseElements() {
    slots.values().forEach(process -> pack.running.remove(process.index()));
    slots.clear();
  }

  @Override
  public ElementHost.Start start(int slot, int index, int attempt, IndexSet all) {
    return new ElementHost.Start(List.of(), new Environment(List.of()), "", "");
  }

  @Override
  public void start(int slot, String label, ElementHost.Start start) {
    ElementLine line = ElementLine.parse(label + " ");
    int index = line.index();
    pack.begin(index);
    boolean fails = pack.fails(index, line.attempt());
    long endsAt = pack.now + pack.random.nextInt(pack.longestMillis);
    assertThat(slots.put(slot, new Process(index, endsAt, fails ? 3 : 0))).isNull();
  }

  @Override
  public void kill(int slot, int signal) {
    Process process = slots.remove(slot);
    if (process != null) {
      pack.running.remove(process.index());
      // It saves, and exits with 0 though its work is not done.
      events.add(new Host.Exited(slot, 0, 0));
    }
  }

  @Override
  public Host.Event await(long millis) {
    long until = pack.now + millis;
    while (true) {
      for (int slot : List.copyOf(slots.keySet())) {
        if (slots.get(slot).endsAt() <= pack.now) {
          Process process = slots.remove(slot);
          pack.end(process.index(), process.code());
          events.add(new Host.Exited(slot, process.code(), 0));
        }
      }
      if (!events.isEmpty() || pack.now >= until) {
        return events.poll();
      }
      program.pause();
    }
  }

  @Override
  public long flush() {
    return 0;
  }

  @Override
  public long millis() {
    return pack.now;
  }

  @Override
  public Callable<?> makeFolder(int index) {
    return null;
  }

  @Override
  public Callable<?> pruneFolder(int index) {
    return null;
  }
}
