package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.Manual;
import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An environment is built once, from its own inputs, and shared. */
class BuildIT {
  private static final String HOME = "/home/usera/" + Job.unique("build");

  /** A wheel with one module, where the manual's recipe for nodes with no internet looks for it. */
  @BeforeAll
  static void makeAProject() {
    Job.shell(
        """
        set -e; mkdir -p ~/wheels %1$s/{project,wheel/tiny-1.dist-info}; cd %1$s/wheel; echo 'word = "built"' >tiny.py
        printf 'Metadata-Version: 2.1\\nName: tiny\\nVersion: 1\\n' >tiny-1.dist-info/METADATA
        printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n' >tiny-1.dist-info/WHEEL
        touch tiny-1.dist-info/RECORD; python3 -m zipfile -c ~/wheels/tiny-1-py3-none-any.whl *
        cd ../project; printf '%%s\\n' --no-index "--find-links $HOME/wheels" tiny >requirements.txt; echo code >train.py
        printf 'channels: [nodefaults]\\ndependencies: []\\n' >environment.yml
        git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm a
        """
            .formatted(HOME));
  }

  private static Job run(String fields) {
    return Job.run("build", "source: {git: {url: " + HOME + "/project}}\n" + fields);
  }

  static Stream<String> recipes() {
    return Manual.find(
        Path.of("docs/projects.md"), "(?m)^\\| [^|]+ \\| `(.*SLIPWAY_BUILD.*` \\| `.*)` \\|$")
        .stream();
  }

  @ParameterizedTest
  @MethodSource("recipes")
  void theManualsRecipesWork(String recipe) {
    String[] scriptAndInput = recipe.split("` \\| `", 2);
    String check =
        recipe.startsWith("conda")
            ? "test -d $SLIPWAY_BUILD/conda-meta && echo built"
            : "python -c \"import tiny; print(tiny.word)\"";
    Job job =
        run(
            """
            setup: export PATH=/opt/python/bin:$PATH
            build: {script: '%s', inputs: [%s], env: [{name: CONDA_OFFLINE, value: "1"}]}
            command: [sh, -c, '%s']
            """
                .formatted(scriptAndInput[0], scriptAndInput[1], check));
    job.succeeds();
    assertThat(job.logs()).endsWith("\nbuilt\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "command: [sh, -c, 'USE']",
        "image: IMAGE\ncommand: [sh, -c, 'USE']",
        "script: {inline: '#!/bin/sh\n\n  USE'}"
      })
  void racingJobsShareOneReadOnlyBuildThatSawOnlyItsInputsAndItsOwnVariables(String workload) {
    String log = HOME + "/" + Job.unique("log");
    String spec =
        """
        env: [{name: OWN, value: job}]
        setup: export SET_UP=yes
        build:
          inputs: ['*.txt']
          env: [{name: PLAIN, value: $HOME}, {name: FULL, value: $HOME, expand: true}]
          script: |
            echo $(ls -A) ${OWN-unset} $SET_UP $PLAIN $FULL >>%s
            sleep 3; mkdir "$SLIPWAY_BUILD/bin"; echo 'echo tool' >"$SLIPWAY_BUILD/bin/tool"; chmod +x "$SLIPWAY_BUILD/bin/tool"
        """
                .formatted(log)
            + workload
                .replace("IMAGE", Sandbox.image())
                .replace("USE", "test `tool`$OWN = tooljob && ! touch $SLIPWAY_BUILD/new");
    List.of(run(spec), run(spec)).forEach(Job::succeeds);
    run(spec.replace("value: job}", "value: job}, {name: MORE, value: x}")).succeeds();
    assertThat(Job.shell("cat " + log)).isEqualTo("requirements.txt unset yes $HOME /home/usera");
  }

  @Test
  void aFailedBuildFailsItsJobWithItsLastLinesAndIsTriedAgainByTheNext() {
    String once = HOME + "/" + Job.unique("once");
    String spec =
        """
        restart: {when: [Error]}
        build: {script: "touch $SLIPWAY_BUILD/half.$$; echo no such package; ! mkdir %s || false\\necho went on"}
        command: [sh, -c, 'ls $SLIPWAY_BUILD | wc -l']
        """
            .formatted(once);
    SlurmJobStatus failed = run(spec).fails("BuildFailed");
    assertThat(failed.restarts()).isZero();
    assertThat(failed.failure().logTail()).contains("no such package").doesNotContain("went on");
    Job next = run(spec);
    next.succeeds();
    assertThat(next.logs()).endsWith("\n1\n");
  }

  @Test
  void eachElementOfAScriptsSweepRunsInAFolderOfItsOwn() {
    SlurmJobStatus status =
        run("""
            array: {combinations: [{A: "[1,2]"}, {A: "[3]"}]}
            script: {inline: "#!/bin/sh\\ncd $SLURM_SUBMIT_DIR; echo $A $(cat train.py) >result"}
            """)
            .succeeds();
    assertThat(status.perElement()).isTrue();
    assertThat(Job.shell("cd " + status.directory() + "; grep . [01]/*").lines())
        .containsExactly("0/result:[1,2] code", "1/result:[3] code");
  }

  @Test
  void aJobThatContinuesWaitsForTheEarlierOneAndRunsAtItsPath() {
    Job first =
        run("command: [sh, -c, 'pwd >where; until test -e end; do sleep 0.1; done; exit 1']");
    Job second =
        run(
            """
            continueFrom: {name: %s}
            image: %s
            command: [sh, -c, 'test `cat where` = $PWD -a $PWD = $SLIPWAY_SOURCE']
            """
                .formatted(first.name(), Sandbox.image()));
    second.waitsFor("WaitingForDependency");
    Job.shell("touch " + first.reaches(Phase.Running).directory() + "/source/end");
    second.succeeds();
  }
}
