/** What the life cycle asks of a cluster, and why a job cannot get on. */
@NullMarked
package dev.slipway.remote;

import org.jspecify.annotations.NullMarked;
