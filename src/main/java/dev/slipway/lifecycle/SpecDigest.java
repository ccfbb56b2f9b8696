package dev.slipway.lifecycle;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.api.SlurmJob;
import dev.slipway.run.ChangeableOption;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Tells one spec from another. Digests are stored, so one spec must have the same in every release.
 */
public final class SpecDigest {
  private static final ObjectMapper SORTED =
      JsonMapper.builder().enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED).build();

  /** Beside the {@link ChangeableOption}s. */
  private static final List<String> MAY_CHANGE =
      List.of("cluster", "suspend", "ttlSecondsAfterFinished");

  private SpecDigest() {}

  public static String of(SlurmJob job) {
    ObjectNode spec = SORTED.valueToTree(job.getSpec());
    spec.remove(MAY_CHANGE);
    for (ChangeableOption option : ChangeableOption.values()) {
      List<String> path = List.of(option.field().split("\\."));
      if ((path.size() == 1 ? spec : spec.get(path.get(0))) instanceof ObjectNode parent) {
        parent.remove(path.get(path.size() - 1));
      }
    }
    // The seed is an owner's UID, which a spec may quote and a restore changes.
    String seed = job.annotation(SlurmJob.RUN_SEED);
    try {
      String text = SORTED.writeValueAsString(spec);
      return DigestUtils.sha256Hex(seed == null ? text : text.replace(seed, "")).substring(0, 32);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether a stored digest is that of another spec. What is no digest says nothing. */
  static boolean differs(SlurmJob job, @Nullable String stored) {
    return stored != null && stored.matches("[0-9a-f]{32}") && !stored.equals(of(job));
  }
}
