/** What the operator and the init agree on: the launch file, the job directory and its reports. */
@NullMarked
package dev.slipway.launch;

import org.jspecify.annotations.NullMarked;
