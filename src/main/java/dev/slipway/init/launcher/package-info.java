/** The conversation with the C launcher, which holds the task's process. */
@NullMarked
package dev.slipway.init.launcher;

import org.jspecify.annotations.NullMarked;
