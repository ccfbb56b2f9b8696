package dev.slipway.slurm;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The options that sbatch has had in any release from 22.05 to 26.05. */
final class OptionTable {
  /** Whether an option takes a value. An optional one must be attached: {@code --nice=5}. */
  enum Value {
    NONE,
    REQUIRED,
    OPTIONAL
  }

  record Entry(String name, Value value) {}

  // As in getopt: ":" marks a required value and "::" an optional one. ",x" gives the short form.
  private static final String OPTIONS =
      """
      account,A: acctg-freq: array,a: autocomplete: batch: bb: bbf: begin,b: chdir,D:
      cluster-constraint: clusters,M: comment: consolidate-segments constraint,C: container:
      container-id: container-type: context: contiguous core-spec,S: cores-per-socket: cpu-freq:
      cpus-per-gpu: cpus-per-task,c: deadline: delay-boot: dependency,d: distribution,m: error,e:
      exclude,x: exclusive:: export: export-file: external extra: extra-node-info,B: get-user-env::
      gid: gpu-bind: gpu-freq: gpus,G: gpus-per-node: gpus-per-socket: gpus-per-task: gres:
      gres-flags: help,h hint: hold,H ignore-pbs input,i: job-name,J: kill-on-invalid-dep:
      licenses,L: mail-type: mail-user: mcs-label: mem: mem-bind: mem-per-cpu: mem-per-gpu:
      mem-update: mincpus: network: nice:: no-kill,k:: no-requeue nodefile,F: nodelist,w: nodes,N:
      ntasks,n: ntasks-per-core: ntasks-per-gpu: ntasks-per-node: ntasks-per-socket:
      ntasks-per-tres: oom-kill-step:: open-mode: output,o: overcommit,O oversubscribe,s parsable
      partition,p: power: prefer: priority: profile: propagate:: qos,q: quiet,Q reboot requeue::
      reservation: resources: resv-ports:: runtime: segment: signal: sockets-per-node: spread-job
      spread-segments stepmgr switches: test-only thread-spec: threads-per-core: time,t: time-min:
      tmp: tres-bind: tres-per-task: uid: usage use-min-nodes verbose,v version,V wait,W
      wait-all-nodes: wckey: wrap:
      """;
  private static final Map<String, String> ALIASES =
      Map.of("tasks-per-node", "ntasks-per-node", "cluster", "clusters");

  private static final NavigableMap<String, Entry> LONG = new TreeMap<>();
  private static final Map<Character, Entry> SHORT = new TreeMap<>();

  static {
    for (String word : OPTIONS.strip().split("\\s+", -1)) {
      Value value =
          word.endsWith("::") ? Value.OPTIONAL : word.endsWith(":") ? Value.REQUIRED : Value.NONE;
      String[] names = word.replace(":", "").split(",", -1);
      Entry entry = new Entry(names[0], value);
      LONG.put(entry.name(), entry);
      if (names.length > 1) {
        SHORT.put(names[1].charAt(0), entry);
      }
    }
    ALIASES.forEach((alias, name) -> LONG.put(alias, new Entry(name, Value.REQUIRED)));
  }

  private OptionTable() {}

  static Optional<Entry> ofLetter(char letter) {
    return Optional.ofNullable(SHORT.get(letter));
  }

  /** The option that a name or unique prefix stands for; empty for one that a site has added. */
  static Optional<Entry> ofName(String name) {
    if (LONG.containsKey(name)) {
      return Optional.of(LONG.get(name));
    }
    List<Entry> matches =
        LONG.subMap(name, name + Character.MAX_VALUE).values().stream().distinct().toList();
    if (matches.size() > 1) {
      throw new IllegalArgumentException(
          "\"--%s\" is ambiguous: write one of %s"
              .formatted(
                  name,
                  matches.stream().map(m -> "--" + m.name()).collect(Collectors.joining(", "))));
    }
    return matches.stream().findFirst();
  }
}
