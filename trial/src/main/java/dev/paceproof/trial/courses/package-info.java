/** Which block each job runs next. */
@NullMarked
package dev.paceproof.trial.courses;

import org.jspecify.annotations.NullMarked;
