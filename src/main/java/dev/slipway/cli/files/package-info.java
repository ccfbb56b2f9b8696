/** Folders and files on their way to and from a cluster. */
@NullMarked
package dev.slipway.cli.files;

import org.jspecify.annotations.NullMarked;
