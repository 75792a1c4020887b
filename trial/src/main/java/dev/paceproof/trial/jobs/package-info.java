/** Plans, runs and resumes the jobs on this machine, and looks back on earlier runs. */
@NullMarked
package dev.paceproof.trial.jobs;

import org.jspecify.annotations.NullMarked;
