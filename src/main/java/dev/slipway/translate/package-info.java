/** Pure: a job and a site in, an sbatch request and its files out. */
@NullMarked
package dev.slipway.translate;

import org.jspecify.annotations.NullMarked;
