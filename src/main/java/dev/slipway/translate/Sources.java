package dev.slipway.translate;

import dev.slipway.api.StoredReference;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Secrets and ConfigMaps of a job's namespace, each by its keys, or null if it is missing. */
public interface Sources {

  @Nullable Map<String, byte[]> secret(String name);

  @Nullable Map<String, byte[]> configMap(String name);

  /** A value that is kept on the cluster. A job that is only shown or checked does without it. */
  default byte[] stored(StoredReference reference) {
    return new byte[0];
  }
}
