/** A task's processes: which of them a signal is meant for, and what state they are in. */
@NullMarked
package dev.slipway.init.processes;

import org.jspecify.annotations.NullMarked;
