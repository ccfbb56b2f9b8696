package dev.slipway.init.rendezvous;

import dev.slipway.init.input.Environment;
import dev.slipway.init.input.InitFailure;
import dev.slipway.init.input.Numbers;
import dev.slipway.init.input.Options;
import dev.slipway.init.posix.Tcp;
import dev.slipway.init.ranks.Run;
import java.io.IOException;

/**
 * The coordinator's port: where to start, and whether to move on if that one is busy.
 *
 * @param origin the option or variable that a message should name
 */
public record PortPolicy(String origin, String text, Kind kind, int first, PortRange range) {
  private static final int JAX_BASE = 61_440;
  private static final int JAX_PORTS = 4096;
  private static final int MOST_TRIES = 1000;

  /** What happens when the first port is busy. */
  public enum Kind {
    /** MASTER_PORT was set. It is kept untested, since its owner may be listening already. */
    PRESET,
    EXACT,
    OR_NEXT,
    AUTO
  }

  public static PortPolicy of(Options options, Environment env, Run run) {
    String text = options.text("--port", "auto");
    if (text.equalsIgnoreCase("auto")) {
      if (env.has("MASTER_PORT")) {
        return fixed(
            "MASTER_PORT",
            env.text("MASTER_PORT"),
            Kind.PRESET,
            env.number("MASTER_PORT", 1, Endpoint.MAX_PORT));
      }
      PortRange range = PortRange.outsideEphemeral(options.file("--sysroot"));
      return new PortPolicy("--port", text, Kind.AUTO, range.port(run.seed(), 0), range);
    }
    if (text.equalsIgnoreCase("jax")) {
      if (run.jobId() < 0) {
        throw InitFailure.of("--port", text, "it needs SLURM_JOB_ID");
      }
      return fixed("--port", text, Kind.EXACT, JAX_BASE + (int) (run.jobId() % JAX_PORTS));
    }
    boolean orNext = text.endsWith("+");
    long port = Numbers.orNone(orNext ? text.substring(0, text.length() - 1) : text);
    if (port < 1 || port > Endpoint.MAX_PORT) {
      throw InitFailure.of("--port", text, "expected auto, jax, N or N+, with N from 1 to 65535");
    }
    return fixed("--port", text, orNext ? Kind.OR_NEXT : Kind.EXACT, (int) port);
  }

  private static PortPolicy fixed(String origin, String text, Kind kind, int port) {
    return new PortPolicy(
        origin, text, kind, port, new PortRange(port, Endpoint.MAX_PORT - port + 1));
  }

  /** The first port that can be bound. Under auto, {@code shift} moves the start. */
  int tested(int shift) {
    if (kind == Kind.PRESET) {
      return first;
    }
    int tries = kind == Kind.EXACT ? 1 : Math.min(range.size(), MOST_TRIES);
    String why = "";
    for (int i = 0; i < tries; i++) {
      int port =
          kind == Kind.AUTO ? range.port((long) first - range.first() + shift, i) : first + i;
      try {
        Tcp.listen(port, false, 0).close();
        return port;
      } catch (IOException e) {
        why = "port " + port + " is busy or not allowed (" + e.getMessage() + ")";
      }
    }
    throw InitFailure.of(origin, text, tries == 1 ? why : "no free port in " + tries + " tries");
  }
}
