package dev.slipway.init.binding;

import java.util.BitSet;
import java.util.List;

/**
 * The tasks that divide a set of cores.
 *
 * @param near for each, the CPUs that it would like; empty for no preference
 * @param own which of them this task is
 */
record Claims(List<BitSet> near, int own) {}
