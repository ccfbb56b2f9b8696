package dev.slipway.translate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.api.StoredReference;
import dev.slipway.run.JobDirectory;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The file in which a job's stored values wait on the cluster: NAME=value entries that end in NUL.
 */
public final class StoredValueFile {
  public static final int MOST_BYTES = 1 << 20;

  /**
   * The file of a run's secrets that names those which the gate removes, once the run is staged.
   */
  public static final String TAKEN = "stored";

  private StoredValueFile() {}

  /** The namespace is part of it, so that a job reaches only what its own has stored. */
  public static String name(String namespace, String reference) {
    if (!reference.matches(StoredReference.NAME)) {
      throw new IllegalArgumentException("\"" + reference + "\" is not a name for stored values");
    }
    return namespace + "." + reference;
  }

  public static String path(JobDirectory run, String reference) {
    return run.stateDir() + "/secrets/_stored/" + name(run.namespace(), reference);
  }

  /** The names of all that a job refers to. */
  public static List<String> references(SlurmJobSpec spec) {
    return Stream.concat(
            spec.env().stream(),
            Stream.ofNullable(spec.build()).flatMap(build -> build.env().stream()))
        .flatMap(variable -> Stream.ofNullable(variable.valueFrom()))
        .flatMap(from -> Stream.ofNullable(from.storedRef()))
        .map(StoredReference::name)
        .distinct()
        .toList();
  }

  public static byte[] write(JsonNode values) {
    StringBuilder file = new StringBuilder();
    values.forEachEntry(
        (name, value) -> file.append(name).append('=').append(value.asText()).append('\0'));
    byte[] bytes = file.toString().getBytes(UTF_8);
    if (bytes.length > MOST_BYTES) {
      throw new IllegalArgumentException("the values of a job's variables are over 1 MiB");
    }
    return bytes;
  }

  /** A namespace's sources, together with files that were fetched, by their references. */
  public static Sources addTo(Sources sources, Map<String, byte[]> files) {
    return new Sources() {
      @Override
      public @Nullable Map<String, byte[]> secret(String name) {
        return sources.secret(name);
      }

      @Override
      public @Nullable Map<String, byte[]> configMap(String name) {
        return sources.configMap(name);
      }

      @Override
      public byte[] stored(StoredReference reference) {
        String start = reference.key() + "=";
        return Stream.of(
                new String(files.getOrDefault(reference.name(), new byte[0]), UTF_8)
                    .split("\0", -1))
            .filter(entry -> entry.startsWith(start))
            .map(entry -> entry.substring(start.length()).getBytes(UTF_8))
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidJob(
                        "the value of %s is not on the cluster: it is kept only for the job that kubectl slurm creates with it, and for 30 days at most; use kubectl slurm rerun"
                            .formatted(reference.key())));
      }
    };
  }
}
