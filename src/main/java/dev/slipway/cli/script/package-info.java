/** Turns a batch script and sbatch's options into a manifest. */
@NullMarked
package dev.slipway.cli.script;

import org.jspecify.annotations.NullMarked;
