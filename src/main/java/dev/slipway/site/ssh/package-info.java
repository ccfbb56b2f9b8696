/** The transport that reaches a login node over SSH. */
@NullMarked
package dev.slipway.site.ssh;

import org.jspecify.annotations.NullMarked;
