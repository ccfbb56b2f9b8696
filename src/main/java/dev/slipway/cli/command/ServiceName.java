package dev.slipway.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.JobList;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** An argument service/NAME, which stands for one of a SlurmService's replicas. */
record ServiceName(String name) {
  private static final Pattern FORM =
      Pattern.compile("(?i:svc|services?|slurmservices?(?:\\.slipway\\.dev)?)/([a-z][a-z0-9-]*)");

  /** Reads the name of a job, and lets that of a service pass as it is. */
  static final class OrJob implements CommandLine.ITypeConverter<String> {
    @Override
    public String convert(String text) {
      return in(text) == null ? new JobName().convert(text) : text;
    }
  }

  static @Nullable ServiceName in(String argument) {
    Matcher form = FORM.matcher(argument);
    return form.matches() ? new ServiceName(form.group(1)) : null;
  }

  /**
   * The job that an argument names, or else the best replica of the service that it names. Where
   * none lives, that is the last to have ended, whose logs say why.
   */
  static String job(Jobs jobs, String argument) throws IOException {
    ServiceName service = in(argument);
    if (service == null) {
      return argument;
    }
    JsonNode object = jobs.service(service.name);
    JsonNode best = object.at("/status/jobs/0/name");
    if (!best.isMissingNode()) {
      return best.asText();
    }
    String selector = object.at("/status/selector").textValue();
    List<JsonNode> ended =
        selector == null ? List.of() : JobList.of(jobs.list(selector), Instant.now()).jobs();
    if (ended.isEmpty()) {
      throw new PluginException(argument + " has no replica: " + availability(object));
    }
    return ended.get(0).at("/metadata/name").asText();
  }

  static String availability(JsonNode service) {
    return service.at("/status/conditions/0/message").asText("The operator has not seen it yet.");
  }

  /** Waits until a replica is ready, and returns its job. */
  String awaitReady(Jobs jobs) throws IOException, InterruptedException {
    for (String told = ""; ; Thread.sleep(1000)) {
      JsonNode service = jobs.service(name);
      if (service.at("/status/jobs/0/state").asText().equals("Ready")) {
        return service.at("/status/jobs/0/name").asText();
      }
      if (!availability(service).equals(told)) {
        told = availability(service);
        Console.tell("service/" + name + ": " + told);
      }
    }
  }
}
