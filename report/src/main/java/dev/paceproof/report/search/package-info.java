/** The pages of try, bisect and tune. */
@NullMarked
package dev.paceproof.report.search;

import org.jspecify.annotations.NullMarked;
