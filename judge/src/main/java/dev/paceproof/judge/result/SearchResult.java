package dev.paceproof.judge.result;

import dev.paceproof.judge.verdict.TimeSpent;
import java.util.List;

/** What the results of try, bisect and tune share. */
public sealed interface SearchResult extends RunResult permits TryResult, BisectResult, TuneResult {
    String name();

    String summary();

    List<String> reasons();

    List<String> warnings();

    boolean finished();

    /** Every start of an engine in this run. */
    int launches();

    TimeSpent time();

    /** Its verdict or its outcome. */
    Enum<?> conclusion();
}
