package dev.slipway.operator.slurmjob;

import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.site.Intercepted;
import dev.slipway.site.JobCall;
import dev.slipway.site.LoginNode;
import dev.slipway.site.OwnedRun;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/**
 * An operator for the real API server, with a hook round every call that changes something outside.
 */
public final class FragileOperator extends SteppedOperator {
  private static final Duration POLL = Duration.ofMillis(500);

  /** Ends the operator, as SIGKILL would: nothing catches it. */
  public static final class Crash extends Error {}

  /** Decides the fate of an outside call. */
  public interface Hook {
    Hook NONE = (name, call) -> call.run();

    void around(String name, Runnable call);
  }

  public FragileOperator(KubernetesClient client, LoginNode node, Hook hook) {
    super(
        Intercepted.node(
            node, (method, arguments, call) -> hooked(hook, change(method, arguments), call)),
        settings("~/.fragile", POLL, 1000),
        new HookedStore(client, hook),
        name -> null,
        InstantSource.system());
  }

  /** Other tests' jobs are not this operator's to tidy. */
  @Override
  public boolean isOrphan(OwnedRun run) {
    return false;
  }

  /** The name of the change that a call of the login node makes, or null if it makes none. */
  private static String change(String method, Object[] arguments) {
    if (!method.equals("call")) {
      return method.equals("stage") ? method : null;
    }
    return ((List<?>) arguments[0])
        .stream()
            .filter(call -> !(call instanceof JobCall.Look))
            .map(call -> call.getClass().getSimpleName().toLowerCase(Locale.ROOT))
            .findFirst()
            .orElse(null);
  }

  private static Object hooked(Hook hook, String name, Intercepted.Call call) throws IOException {
    AtomicReference<Object> result = new AtomicReference<>();
    try {
      (name == null ? Hook.NONE : hook)
          .around(
              name,
              () -> {
                try {
                  result.set(call.make());
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    return result.get();
  }

  private static final class HookedStore extends JobStore {
    private final Hook hook;

    HookedStore(KubernetesClient client, Hook hook) {
      super(client);
      this.hook = hook;
    }

    private SlurmJob write(String name, Intercepted.Call write) {
      try {
        return (SlurmJob) hooked(hook, name, write);
      } catch (IOException e) {
        throw new KubernetesClientException("the answer was lost", e);
      }
    }

    @Override
    SlurmJob writeStatus(SlurmJob job, SlurmJobStatus status) {
      return write("status " + status.reason(), () -> super.writeStatus(job, status));
    }

    @Override
    SlurmJob addFinalizer(SlurmJob job, Map<String, String> annotations) {
      return write("add finalizer", () -> super.addFinalizer(job, annotations));
    }

    @Override
    SlurmJob removeFinalizer(SlurmJob job) {
      return write("remove finalizer", () -> super.removeFinalizer(job));
    }
  }
}
