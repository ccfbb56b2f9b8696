# An MPI program, which finds its peers through the socket that srun leaves open for it.
apiVersion: slipway.dev/v1alpha1
kind: SlurmJob
metadata:
  name: mpi
spec:
  nodes: 2
  tasksPerNode: 2
  srunArgs: [--mpi=pmi2]
  setup: |
    cat >sum.c <<'END'
    #include <mpi.h>
    #include <stdio.h>

    int main(int argc, char **argv) {
      int rank, size, sum;
      MPI_Init(&argc, &argv);
      MPI_Comm_rank(MPI_COMM_WORLD, &rank);
      MPI_Comm_size(MPI_COMM_WORLD, &size);
      MPI_Allreduce(&(int){rank + 1}, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
      printf("rank %d of %d: sum %d\n", rank, size, sum);
      return MPI_Finalize();
    }
    END
    mpicc -o sum sum.c
  command: [./sum]
