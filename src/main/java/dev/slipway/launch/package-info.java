/** The launch file, which tells the init what to run. */
@NullMarked
package dev.slipway.launch;

import org.jspecify.annotations.NullMarked;
