/** What a user does with a job on the cluster: logs, files, a shell, signals and usage. */
@NullMarked
package dev.slipway.site.sessions;

import org.jspecify.annotations.NullMarked;
