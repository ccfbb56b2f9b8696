package dev.slipway.translate;

import dev.slipway.api.Request;
import dev.slipway.slurm.SbatchOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Decides between the site's overrides and drops, the job's own options, a script's header and the
 * site's defaults, in that order.
 *
 * @param commandLine what outranks the header, and the SBATCH_ variables of the login environment
 * @param header for each heterogeneous component, what is left of its own options and the defaults
 */
record Precedence(List<SbatchOption> commandLine, List<List<SbatchOption>> header) {

  /** Each change that the site makes goes to {@code adjusted}, as a sentence. */
  static Precedence settle(
      Request job, List<List<SbatchOption>> header, SiteRules site, Consumer<String> adjusted) {
    Optional<String> gpuType = site.settle("gpuType", job, Request::gpuType, adjusted);
    List<SbatchOption> commandLine = List.of();
    List<List<SbatchOption>> components = new ArrayList<>();
    for (List<SbatchOption> written : header) {
      // As with sbatch, the command line speaks for the first component alone.
      boolean first = components.isEmpty();
      List<SbatchOption> upper = first ? own(job, site, adjusted) : List.of();
      List<SbatchOption> lower = RequestOptions.under(upper, written);
      lower = RequestOptions.over(lower, defaults(site, RequestOptions.over(upper, lower)));
      if (first && Boolean.FALSE.equals(job.exclusive())) {
        lower = RequestOptions.under(List.of(new SbatchOption("exclusive", null)), lower);
      }
      List<SbatchOption> forced = forced(site, RequestOptions.over(upper, lower), adjusted);
      upper = typed(RequestOptions.over(forced, accepted(upper, site, adjusted)), gpuType);
      lower = typed(RequestOptions.under(forced, accepted(lower, site, adjusted)), gpuType);
      commandLine = first ? upper : commandLine;
      components.add(first ? lower : RequestOptions.over(upper, lower));
    }
    return new Precedence(commandLine, components);
  }

  /** The first component's options, those of the highest precedence last. */
  List<SbatchOption> effective() {
    return RequestOptions.over(commandLine, header.get(0));
  }

  private static List<SbatchOption> own(Request job, SiteRules site, Consumer<String> adjusted) {
    List<SbatchOption> own = RequestOptions.of(job, "spec.");
    if (site.drop().contains("sbatchArgs") && !job.sbatchArgs().isEmpty()) {
      adjusted.accept("The site does not accept sbatchArgs, so they were dropped.");
      return RequestOptions.ofFields(job, "spec.");
    }
    return own;
  }

  private static List<SbatchOption> defaults(SiteRules site, List<SbatchOption> asked) {
    boolean hasGpus = asked.stream().anyMatch(RequestOptions::asksForGpus);
    return RequestOptions.under(asked, stack(site.defaults())).stream()
        .filter(option -> !site.drops(option) && !(hasGpus && RequestOptions.asksForGpus(option)))
        .toList();
  }

  private static List<SbatchOption> forced(
      SiteRules site, List<SbatchOption> asked, Consumer<String> adjusted) {
    List<SbatchOption> forced = stack(site.overrides());
    for (SbatchOption option : forced) {
      List<SbatchOption> rivals =
          asked.stream().filter(other -> RequestOptions.rivals(option, other)).toList();
      if (!rivals.equals(List.of(option))) {
        adjusted.accept(
            "The site sets %s (%s)%s."
                .formatted(
                    RequestOptions.fieldOf(option.name()),
                    option.argument(),
                    rivals.isEmpty()
                        ? ""
                        : " in place of " + rivals.get(rivals.size() - 1).argument()));
      }
    }
    if (site.exclude() == null) {
      return forced;
    }
    String siteList = RequestOptions.hostList(site.exclude());
    String ownList =
        RequestOptions.valueOf(
            RequestOptions.over(forced, accepted(asked, site, any -> {})), "exclude");
    adjusted.accept("The site adds " + siteList + " to exclude.");
    return RequestOptions.over(
        List.of(new SbatchOption("exclude", ownList == null ? siteList : ownList + "," + siteList)),
        forced);
  }

  private static List<SbatchOption> accepted(
      List<SbatchOption> options, SiteRules site, Consumer<String> adjusted) {
    boolean neverExclusive =
        site.overrides().stream()
            .map(Request::exclusive)
            .filter(Objects::nonNull)
            .findFirst()
            .equals(Optional.of(false));
    List<SbatchOption> accepted = new ArrayList<>();
    for (SbatchOption option : options) {
      if (site.drops(option) || (neverExclusive && option.name().equals("exclusive"))) {
        adjusted.accept(
            "The site does not accept %s, so %s was dropped."
                .formatted(RequestOptions.fieldOf(option.name()), option.argument()));
      } else {
        accepted.add(option);
      }
    }
    return accepted;
  }

  /** Gives the type to each count of GPUs that has none. */
  private static List<SbatchOption> typed(List<SbatchOption> options, Optional<String> gpuType) {
    return options.stream()
        .map(
            option ->
                gpuType.isPresent()
                        && option.name().startsWith("gpus")
                        && String.valueOf(option.value()).matches("[1-9][0-9]*")
                    ? new SbatchOption(option.name(), gpuType.get() + ":" + option.value())
                    : option)
        .toList();
  }

  private static List<SbatchOption> stack(List<Request> highestFirst) {
    return highestFirst.stream()
        .map(layer -> RequestOptions.of(layer, ""))
        .reduce(List.of(), RequestOptions::over);
  }
}
