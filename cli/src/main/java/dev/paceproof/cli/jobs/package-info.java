/** The commands that run a trial: a comparison, an ablation or a qualification. */
@NullMarked
package dev.paceproof.cli.jobs;

import org.jspecify.annotations.NullMarked;
