package dev.slipway.init.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.init.input.Environment;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherWorkersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      python train.py --nproc-per-node 8                          | 4 | 1
      torchrun train.py                                           | 4 | 1
      /env/bin/torchrun --nproc-per-node=8 train.py               | 0 | 8
      python -m torch.distributed.run --nproc_per_node gpu t.py   | 4 | 4
      torchrun --nproc-per-node auto t.py                         | 0 | 96
      bash -c cd x; torchrun --nproc_per_node="${N}" t.py         | 0 | 6
      conda run -n torch torchrun --nproc-per-node $(N) t.py      | 0 | 6
      accelerate launch --num_processes 16 --num_machines 2 t.py  | 0 | 8
      accelerate launch t.py                                      | 4 | 4
      deepspeed --num_gpus=2 t.py                                 | 4 | 2
      """)
  void theWorkersAreCountedAsTheLauncherWould(String command, int gpus, int workers) {
    assertThat(
            LauncherWorkers.in(
                List.of(command.split(" ")), new Environment(List.of("N=6")), gpus, 96))
        .isEqualTo(workers);
  }
}
