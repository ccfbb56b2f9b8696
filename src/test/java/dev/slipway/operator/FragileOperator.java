package dev.slipway.operator;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.slipway.api.Manifests;
import dev.slipway.api.SlurmCluster;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.lifecycle.JobEvent;
import dev.slipway.site.InitBundle;
import dev.slipway.site.LoginListener;
import dev.slipway.site.LoginSettings;
import dev.slipway.site.SiteClient;
import dev.slipway.site.Transport;
import dev.slipway.slurm.SbatchAnswer;
import dev.slipway.translate.Sources;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The operator's own pass, store and login, on one thread and for one job, with a hook round every
 * call that changes something outside. A new instance has an empty memory.
 */
public final class FragileOperator implements SyncContext, LoginListener {
  private static final Pattern CHANGES =
      Pattern.compile("call (stage|submit|mark|control|resume|finish|discard) ");

  /** Ends the operator, as SIGKILL would: nothing catches it. */
  public static final class Crash extends Error {}

  /** Decides the fate of an outside call. */
  public interface Hook {
    Hook NONE = (name, call) -> call.run();

    void around(String name, Runnable call);
  }

  private final KubernetesClient client;
  private final SiteClient login;
  private final ClusterAccess account;
  private final JobSync pass;

  /** The saboteur may rewrite what is sent to the login node, byte for byte. */
  public FragileOperator(
      KubernetesClient client,
      Transport transport,
      Path init,
      Hook hook,
      UnaryOperator<String> saboteur)
      throws IOException {
    this.client = client;
    Duration poll = Duration.ofMillis(500);
    LoginSettings settings =
        new LoginSettings("~/.fragile", true, poll, poll, 1000, 1000, 30, LoginSettings.PATIENCE);
    login =
        new SiteClient(
            new Hooked(transport, hook, saboteur),
            settings,
            InitBundle.read(init),
            this,
            InstantSource.system());
    SlurmCluster cluster = Manifests.cluster("fragile", "access: [{user: usera}]");
    account = new ClusterAccess(cluster, cluster.getSpec().access().get(0), login, null);
    pass = new JobSync(this, new HookedStore(client, hook), InstantSource.system());
  }

  /** A pass over this version of the object, which may be stale. */
  public void decide(SlurmJob job) {
    try {
      pass.run(job);
    } catch (KubernetesClientException conflict) {
      // As in the reconciler, a later pass tries again.
    }
  }

  /** Carries out what the passes have asked for. */
  public void act() {
    login.stepAll();
  }

  @Override
  public ClusterAccess accountOf(SlurmJob job) {
    return account;
  }

  @Override
  public SlurmJob sibling(SlurmJob job, String name) {
    return null;
  }

  @Override
  public Sources sources(SlurmJob job) {
    return new NamespaceSources(client, job.getMetadata().getNamespace());
  }

  @Override
  public void recordEvents(SlurmJob job, List<JobEvent> events) {}

  @Override
  public void statusChanged(SlurmJob before, SlurmJob after) {}

  @Override
  public void snapshotChanged(String key) {}

  @Override
  public void healthChanged() {}

  @Override
  public void called(List<String> verbs, Duration took) {}

  @Override
  public void submitted(SbatchAnswer answer) {}

  private static final class HookedStore extends JobStore {
    private final Hook hook;

    HookedStore(KubernetesClient client, Hook hook) {
      super(client);
      this.hook = hook;
    }

    private SlurmJob hooked(String name, Supplier<SlurmJob> write) {
      AtomicReference<SlurmJob> result = new AtomicReference<>();
      try {
        hook.around(name, () -> result.set(write.get()));
      } catch (UncheckedIOException e) {
        throw new KubernetesClientException("the answer was lost", e);
      }
      return result.get();
    }

    @Override
    SlurmJob writeStatus(SlurmJob job, SlurmJobStatus status) {
      return hooked("status " + status.reason(), () -> super.writeStatus(job, status));
    }

    @Override
    SlurmJob adopt(SlurmJob job, String runId) {
      return hooked("adopt", () -> super.adopt(job, runId));
    }

    @Override
    void release(SlurmJob job) {
      hooked(
          "release",
          () -> {
            super.release(job);
            return job;
          });
    }
  }

  /** Holds a request back until it is whole, so that the hook knows what it is. */
  private record Hooked(Transport real, Hook hook, UnaryOperator<String> saboteur)
      implements Transport {
    @Override
    public Command start(String commandLine) {
      return new Command() {
        private final ByteArrayOutputStream reply = new ByteArrayOutputStream();

        @Override
        public OutputStream stdin() {
          return new ByteArrayOutputStream() {
            @Override
            public void close() throws IOException {
              String request = saboteur.apply(toString(ISO_8859_1));
              Matcher change = CHANGES.matcher(request);
              try {
                (change.find() ? hook : Hook.NONE)
                    .around(
                        change.find(0) ? change.group(1) : "",
                        () -> send(commandLine, request, reply));
              } catch (UncheckedIOException e) {
                throw e.getCause();
              }
            }
          };
        }

        @Override
        public InputStream stdout() {
          return new ByteArrayInputStream(reply.toByteArray());
        }

        @Override
        public InputStream stderr() {
          return InputStream.nullInputStream();
        }

        @Override
        public int waitFor(Duration limit) {
          throw new UnsupportedOperationException();
        }

        @Override
        public void close() {}
      };
    }

    private void send(String commandLine, String request, OutputStream reply) {
      try (Command command = real.start(commandLine)) {
        try (OutputStream stdin = command.stdin()) {
          stdin.write(request.getBytes(ISO_8859_1));
        }
        command.stdout().transferTo(reply);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void reset() {}

    @Override
    public void close() {}
  }
}
