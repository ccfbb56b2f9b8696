/** Which of a task's processes a signal is meant for. */
@NullMarked
package dev.slipway.init.signals;

import org.jspecify.annotations.NullMarked;
