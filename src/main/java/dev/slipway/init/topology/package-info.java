/** The node's cores, NUMA nodes and GPUs. */
@NullMarked
package dev.slipway.init.topology;

import org.jspecify.annotations.NullMarked;
