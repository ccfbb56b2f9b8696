package dev.slipway.translate;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Request;
import dev.slipway.api.SlurmClusterSpec;
import dev.slipway.slurm.SbatchOption;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a site does to the jobs of one access entry.
 *
 * @param defaults the highest precedence first
 * @param overrides the highest precedence first
 * @param drop field names and long sbatch options
 * @param setup what runs first in every job, or nothing
 */
public record SiteRules(
    List<Request> defaults,
    List<Request> overrides,
    Set<String> drop,
    @Nullable String exclude,
    String setup) {

  public static final SiteRules NONE = new SiteRules(List.of(), List.of(), Set.of(), null, "");

  /** Throws IllegalArgumentException if a rule cannot be read, since that is no job's fault. */
  public static SiteRules of(
      SlurmClusterSpec cluster, SlurmClusterSpec.Access access, SiteProfile profile) {
    Set<String> drop = new HashSet<>(requireNonNullElse(profile.drop(), List.of()));
    cluster.drop().forEach(name -> drop.add(name.replaceFirst("^--", "")));
    SiteRules rules =
        new SiteRules(
            Stream.of(access.defaults(), cluster.defaults()).filter(Objects::nonNull).toList(),
            Stream.of(cluster.overrides(), profile.overrides()).filter(Objects::nonNull).toList(),
            drop,
            cluster.exclude(),
            requireNonNullElse(cluster.setup(), ""));
    try {
      rules.defaults.forEach(request -> RequestOptions.of(request, "defaults."));
      rules.overrides.forEach(request -> RequestOptions.of(request, "overrides."));
      if (rules.exclude != null) {
        RequestOptions.hostList("exclude", rules.exclude);
      }
      Limits.checkArguments("setup", List.of(rules.setup));
    } catch (InvalidJob e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    return rules;
  }

  boolean drops(SbatchOption option) {
    return drop.contains(option.name()) || drop.contains(RequestOptions.fieldOf(option.name()));
  }

  /** A field that is no sbatch option, after the site has had its say. */
  <T> Optional<T> settle(
      String field, Request job, Function<Request, @Nullable T> value, Consumer<String> adjusted) {
    Optional<T> own = Optional.ofNullable(value.apply(job));
    Optional<T> forced = first(overrides, value);
    if (forced.isPresent()) {
      if (!forced.equals(own)) {
        adjusted.accept("The site sets " + field + ".");
      }
      return forced;
    }
    if (drop.contains(field)) {
      own.ifPresent(
          any -> adjusted.accept("The site does not accept " + field + ", so it was dropped."));
      return Optional.empty();
    }
    return own.or(() -> first(defaults, value));
  }

  private static <T> Optional<T> first(List<Request> layers, Function<Request, @Nullable T> value) {
    return layers.stream().flatMap(layer -> Stream.<T>ofNullable(value.apply(layer))).findFirst();
  }
}
