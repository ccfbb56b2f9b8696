package dev.slipway.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BodySlipsTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '¦',
      textBlock =
          """
          sbatch "$0"                                                      => scontrol requeue
          next=$(/usr/bin/sbatch --parsable eval.sh)                       => dependsOn
          test -e done || sbatch again.sh                                  => dependsOn
          if [ $n -lt 5 ]; then sbatch run.sh; fi                          => dependsOn
          trap 'sbatch $0' USR1                                            => scontrol requeue
          subprocess.run(["sbatch", "next.sh"])                            => dependsOn
          me=$(scontrol show job $SLURM_JOB_ID | awk -F= '/Command=/{print $2}') => $SLURM_SUBMIT_DIR
          me=$(squeue -h -j $SLURM_JOB_ID -o %o)                           => $SLURM_SUBMIT_DIR
          echo "usage: sbatch run.sh"                                      =>
          cp sbatch.log sbatch_runs/; source train.sbatch                  =>
          python train.py # or; sbatch it                                  =>
          scontrol show hostnames                                          =>
          """)
  void aCommandThatWouldGoWrongInSilenceIsWarnedOfWithItsLineAndTheCure(String line, String cure) {
    assertThat(BatchScript.parse("#!/bin/bash\n# sbatch me\n" + line + "\n").warnings())
        .hasSize(cure == null ? 0 : 1)
        .allMatch(warning -> warning.startsWith("line 3: ") && warning.contains(cure));
  }
}
