/** System calls and NVML, through JNA. */
@NullMarked
package dev.slipway.init.posix;

import org.jspecify.annotations.NullMarked;
