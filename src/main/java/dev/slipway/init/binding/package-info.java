/** Which of the CPUs and GPUs that a task was given it should use. */
@NullMarked
package dev.slipway.init.binding;

import org.jspecify.annotations.NullMarked;
