package dev.slipway.translate;

import dev.slipway.api.Request;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.run.JobDirectory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the batch script does before the workload, whether that is a command or a script.
 *
 * @param setup the job's, after the site has had its say
 * @param lostSetup the sentence that says so, if the job's own setup will not run
 * @param variables the shell function of {@link LateVariables}
 */
record Preamble(String setup, @Nullable String lostSetup, String variables) {

  static Preamble of(
      SlurmJobSpec spec,
      SiteRules rules,
      Function<String, JobDirectory> dependencies,
      Consumer<String> adjusted) {
    List<String> changes = new ArrayList<>();
    String setup = rules.settle("setup", spec.request(), Request::setup, changes::add).orElse("");
    changes.forEach(adjusted);
    return new Preamble(
        setup,
        spec.request().setup() == null || changes.isEmpty() ? null : changes.get(0),
        LateVariables.function(spec, dependencies));
  }
}
