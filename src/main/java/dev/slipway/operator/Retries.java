package dev.slipway.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Tries a failed sync again for ever. The SDK's own retries would end, and leave the job
 * unattended.
 */
public final class Retries {
  private static final Logger LOG = Logger.getLogger(Retries.class);
  private static final Duration AFTER_CONFLICT = Duration.ofMillis(200);
  private static final Duration AFTER_ERROR = Duration.ofSeconds(3);

  private Retries() {}

  /** Runs a sync, which returns how soon to come back, or null for never. */
  public static <P extends HasMetadata> UpdateControl<P> after(Supplier<@Nullable Duration> sync) {
    Duration again;
    try {
      again = sync.get();
    } catch (KubernetesClientException e) {
      boolean changed =
          e.getCode() == HttpURLConnection.HTTP_CONFLICT
              || e.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
      LOG.log(changed ? Logger.Level.DEBUG : Logger.Level.WARN, e.getMessage());
      again = changed ? AFTER_CONFLICT : AFTER_ERROR;
    } catch (RuntimeException e) {
      LOG.error("A sync of the job failed", e);
      again = AFTER_ERROR;
    }
    return again == null
        ? UpdateControl.noUpdate()
        : UpdateControl.<P>noUpdate().rescheduleAfter(again);
  }
}
