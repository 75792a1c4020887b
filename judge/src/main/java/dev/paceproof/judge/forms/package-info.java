@NullMarked
package dev.paceproof.judge.forms;

import org.jspecify.annotations.NullMarked;
