package dev.slipway.translate;

import static java.util.stream.Collectors.joining;

import dev.slipway.api.Request;
import dev.slipway.slurm.HostList;
import dev.slipway.slurm.Memory;
import dev.slipway.slurm.SbatchOption;
import dev.slipway.slurm.SbatchOptions;
import dev.slipway.slurm.TimeLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sbatch options that a request's fields stand for. */
final class RequestOptions {
  private record Field(
      String name,
      String option,
      Function<Request, @Nullable Object> value,
      UnaryOperator<String> spelling) {
    Field(String name, String option, Function<Request, @Nullable Object> value) {
      this(name, option, value, UnaryOperator.identity());
    }
  }

  private static final List<Field> FIELDS =
      List.of(
          new Field("nodes", "nodes", Request::nodes),
          new Field("tasks", "ntasks", Request::tasks),
          new Field("tasksPerNode", "ntasks-per-node", Request::tasksPerNode),
          new Field("cpusPerTask", "cpus-per-task", Request::cpusPerTask),
          new Field("gpusPerNode", "gpus-per-node", Request::gpusPerNode),
          new Field("gpusPerTask", "gpus-per-task", Request::gpusPerTask),
          new Field("memoryPerNode", "mem", Request::memoryPerNode, RequestOptions::memory),
          new Field("memoryPerCpu", "mem-per-cpu", Request::memoryPerCpu, RequestOptions::memory),
          new Field("memoryPerGpu", "mem-per-gpu", Request::memoryPerGpu, RequestOptions::memory),
          new Field("timeLimit", "time", Request::timeLimit, text -> TimeLimit.parse(text).slurm()),
          new Field("partition", "partition", Request::partition),
          new Field("account", "account", Request::account),
          new Field("qos", "qos", Request::qos),
          new Field("constraint", "constraint", Request::constraint),
          new Field("reservation", "reservation", Request::reservation),
          new Field("exclude", "exclude", Request::exclude, RequestOptions::hostList));

  private static final Pattern GPU_GRES = Pattern.compile("(gres[:/])?gpu([:=].*)?");

  private RequestOptions() {}

  /** The fields' options, and over them sbatchArgs. */
  static List<SbatchOption> of(Request request, String where) {
    return over(
        InvalidJob.in(where + "sbatchArgs", () -> SbatchOptions.parse(request.sbatchArgs())),
        ofFields(request, where));
  }

  static List<SbatchOption> ofFields(Request request, String where) {
    List<SbatchOption> options = new ArrayList<>();
    for (Field field : FIELDS) {
      Object value = field.value.apply(request);
      if (value != null) {
        options.add(
            InvalidJob.in(
                where + field.name,
                () -> new SbatchOption(field.option, field.spelling.apply(value.toString()))));
      }
    }
    if (Boolean.TRUE.equals(request.exclusive())) {
      options.add(new SbatchOption("exclusive", null));
    }
    return options;
  }

  /** Those of {@code lower} that {@code upper} leaves standing, and then all of {@code upper}. */
  static List<SbatchOption> over(List<SbatchOption> upper, List<SbatchOption> lower) {
    return Stream.concat(under(upper, lower).stream(), upper.stream()).toList();
  }

  /** Those of {@code lower} that {@code upper} leaves standing. Other gres outlast their GPUs. */
  static List<SbatchOption> under(List<SbatchOption> upper, List<SbatchOption> lower) {
    boolean gpusGiven = valueOf(upper, "gpus-per-node") != null;
    return lower.stream()
        .flatMap(option -> gpusGiven && isGpuGres(option) ? withoutGpus(option) : Stream.of(option))
        .filter(option -> upper.stream().noneMatch(other -> rivals(option, other)))
        .toList();
  }

  /** Whether sbatch takes only one of the two. */
  static boolean rivals(SbatchOption one, SbatchOption other) {
    return one.name().equals(other.name())
        || (isMemory(one) && isMemory(other))
        || (isGpusPerNode(one) && isGpusPerNode(other));
  }

  static boolean asksForGpus(SbatchOption option) {
    return option.name().startsWith("gpus") || isGpuGres(option);
  }

  private static boolean isGpusPerNode(SbatchOption option) {
    return option.name().equals("gpus-per-node") || isGpuGres(option);
  }

  private static boolean isGpuGres(SbatchOption option) {
    return option.name().equals("gres") && entries(option).anyMatch(GPU_GRES.asMatchPredicate());
  }

  private static Stream<SbatchOption> withoutGpus(SbatchOption gres) {
    String others =
        entries(gres).filter(GPU_GRES.asMatchPredicate().negate()).collect(joining(","));
    return others.isEmpty() ? Stream.empty() : Stream.of(new SbatchOption("gres", others));
  }

  private static Stream<String> entries(SbatchOption option) {
    return Stream.of(String.valueOf(option.value()).split(",", -1));
  }

  static @Nullable String valueOf(List<SbatchOption> options, String name) {
    return options.stream()
        .filter(option -> option.name().equals(name))
        .reduce((first, last) -> last)
        .map(SbatchOption::value)
        .orElse(null);
  }

  /** The field that stands for an option, or the option's own name if none does. */
  static String fieldOf(String option) {
    return FIELDS.stream()
        .filter(field -> field.option.equals(option))
        .map(Field::name)
        .findFirst()
        .orElse(option);
  }

  static void hostList(String field, String text) {
    InvalidJob.in(field, () -> hostList(text));
  }

  /** People put spaces round the commas, or in place of them. */
  static String hostList(String text) {
    String list =
        text.strip()
            .replaceAll("\\s*([,\\[-])\\s*", "$1")
            .replaceAll("\\s+]", "]")
            .replaceAll("\\s+", ",");
    HostList.parse(list);
    return list;
  }

  private static boolean isMemory(SbatchOption option) {
    return option.name().equals("mem") || option.name().startsWith("mem-per-");
  }

  private static String memory(String text) {
    return Memory.parse(text).slurm();
  }
}
