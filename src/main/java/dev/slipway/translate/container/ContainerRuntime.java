package dev.slipway.translate.container;

import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A way to run the init inside an image. */
public sealed interface ContainerRuntime permits BuiltInRuntime, CommandTemplate {
  /** Where, among a job's secrets, {@link PullSecrets#authFile} is to be staged. */
  String AUTH_FILE = "registry-auth.json";

  /** The name for a SlurmCluster's status. */
  String name();

  /** What it cannot give of {@code spec.pod}, or null if it gives it all. */
  @Nullable String lacksOfAPod();

  /** Whether a login node with these programs has it. A site's own template is trusted. */
  default boolean isAmong(Collection<String> programs) {
    return true;
  }

  /**
   * Shell text that defines {@code prepare_container} for the batch script.
   *
   * @throws IllegalArgumentException if this runtime cannot run such an image
   */
  String script(String image, boolean withPullSecret);

  /**
   * The runtime that a SlurmCluster asks for or, under {@code auto}, the first that the login node
   * has, if it has any.
   *
   * @throws IllegalArgumentException if the setting is neither a known name nor a sound template
   */
  static Optional<ContainerRuntime> choose(@Nullable String setting, Collection<String> programs) {
    Stream<BuiltInRuntime> known = Stream.of(BuiltInRuntime.values());
    if (setting == null || setting.strip().equalsIgnoreCase("auto")) {
      return known.filter(runtime -> runtime.isAmong(programs)).findFirst().map(found -> found);
    }
    return known
        .filter(runtime -> runtime.name().equalsIgnoreCase(setting.strip()))
        .<ContainerRuntime>map(found -> found)
        .findFirst()
        .or(() -> Optional.of(CommandTemplate.parse(setting)));
  }
}
