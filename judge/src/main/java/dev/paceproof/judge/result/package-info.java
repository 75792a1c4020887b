/** The result of each kind of run. Its records are the JSON that users' scripts read. */
@NullMarked
package dev.paceproof.judge.result;

import org.jspecify.annotations.NullMarked;
