/** Any other server of the OpenAI API. */
@NullMarked
package dev.paceproof.dialects.openai;

import org.jspecify.annotations.NullMarked;
