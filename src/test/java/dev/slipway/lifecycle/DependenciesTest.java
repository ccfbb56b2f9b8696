package dev.slipway.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.Manifests;
import dev.slipway.api.SlurmJob;
import dev.slipway.run.JobRecord;
import dev.slipway.slurm.SbatchAnswer;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DependenciesTest {
  private final Map<String, SlurmJob> jobs = new HashMap<>();

  private SlurmJob job(String name, String dependsOn) {
    jobs.put(name, Manifests.job(name, "{command: [a], dependsOn: [" + dependsOn + "]}"));
    return jobs.get(name);
  }

  private Dependencies of(SlurmJob job) {
    return Dependencies.of(
        job,
        jobs::get,
        other ->
            other.getMetadata().getName().matches("[0-9]+") ? other.getMetadata().getName() : null);
  }

  @Test
  void slurmHoldsThoseThatItHasAndThoseThatHaveEndedNeedNoHolding() {
    Stream.of("1", "2", "3").forEach(name -> job(name, ""));
    job("done", "").setStatus(new Scene("").with(s -> s.fault = "bad").decide().status());

    assertThat(
            of(
                job(
                    "x",
                    "{name: '1'}, {name: '2', state: Failed}, {name: '3', state: Finished}, {name: done, state: Failed}")))
        .isEqualTo(new Dependencies.Ready("afterok:1,afternotok:2,afterany:3"));
    assertThat(of(job("y", "{name: absent}, {name: done}")))
        .isInstanceOf(Dependencies.Unmeetable.class);
  }

  @Test
  void aCycleFailsAMemberEvenAfterAnotherHasFailedOfIt() {
    job("a", "{name: b, state: Finished}")
        .setStatus(new Scene("").with(s -> s.fault = "cycle").decide().status());
    job("b", "{name: c, state: Finished}");

    assertThat(of(job("c", "{name: a, state: Finished}")))
        .isEqualTo(new Dependencies.Unmeetable("The dependencies form a cycle: c -> a -> b -> c."));
    assertThat(of(job("self", "{name: self}"))).isInstanceOf(Dependencies.Unmeetable.class);
    assertThat(of(job("downstream", "{name: b}"))).isInstanceOf(Dependencies.Waiting.class);
  }

  @Test
  void aDependentIsGivenNoIdThatAnotherSubmissionCouldBeat() {
    Scene scene = new Scene("").accepted();
    assertThat(Dependencies.certainId(scene.record())).isEqualTo("7");

    scene.claim = new JobRecord.Claim(2, Scene.START, SbatchAnswer.of(0, "8"), true, false);
    assertThat(Dependencies.certainId(scene.record())).isNull();

    scene.start = "7";
    assertThat(Dependencies.certainId(scene.record())).isEqualTo("7");
  }

  @Test
  void aJobExpiresOnlyOnceItsDependentsHaveRecordedItsEnd() {
    SlurmJob job = new Scene("ttlSecondsAfterFinished: 0").with(s -> s.fault = "bad").stored().job;
    Decision decision =
        Lifecycle.decide(
            job,
            ObservationBuilder.builder(Observation.NOTHING).awaited(true).build(),
            Scene.START);

    assertThat(decision.action()).isNull();
    assertThat(decision.again()).isPositive();
  }
}
