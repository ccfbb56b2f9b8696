package dev.slipway.translate;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.slipway.api.Request;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A built-in set of site rules, from profiles.yaml.
 *
 * @param detect patterns for "SYSTEM RELEASE HOST-NAME"; any one selects the profile
 */
public record SiteProfile(
    String name, List<String> detect, @Nullable List<String> drop, @Nullable Request overrides) {
  private static final List<SiteProfile> BUILT_IN = load();

  /** The profile that a cluster names or, for auto, the first that fits its login node. */
  public static SiteProfile choose(
      @Nullable String wanted, String system, String release, String hostName) {
    boolean auto = wanted == null || wanted.equalsIgnoreCase("auto");
    String node = system + " " + release + " " + hostName;
    return BUILT_IN.stream()
        .filter(
            profile ->
                auto
                    ? profile.detect.stream().anyMatch(node::matches)
                    : profile.name.equalsIgnoreCase(wanted))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "profile \""
                        + wanted
                        + "\" is none of auto, "
                        + BUILT_IN.stream().map(SiteProfile::name).collect(joining(", "))));
  }

  private static List<SiteProfile> load() {
    try (InputStream in = SiteProfile.class.getResourceAsStream("/dev/slipway/profiles.yaml")) {
      return new YAMLMapper().readValue(in, new TypeReference<>() {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
