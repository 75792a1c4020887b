/** Which block each job runs next. */
@NullMarked
package dev.paceproof.trial.planners;

import org.jspecify.annotations.NullMarked;
