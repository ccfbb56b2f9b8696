/** From options, scripts and files to a job's manifest. */
@NullMarked
package dev.slipway.cli.manifest;

import org.jspecify.annotations.NullMarked;
