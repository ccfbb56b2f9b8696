package dev.slipway.init.topology;

import java.util.BitSet;

/** The allowed hardware threads of one core, and its NUMA node. */
public record Core(BitSet cpus, int numaNode) {}
