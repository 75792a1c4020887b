/** The ledger of try: its frozen terms, its attempts, and the making of the next one. */
@NullMarked
package dev.paceproof.trial.ledger;

import org.jspecify.annotations.NullMarked;
