package dev.paceproof.cli.options;

import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.report.page.Page;
import tools.jackson.databind.JsonNode;

/** What {@code report}, {@code verify} and {@code runs} need to know of one kind of run. */
public interface RunKind {
    /** The {@code kind} in its header and its result. */
    String name();

    /** The result, from the rest of the evidence alone, by the rules of the version that the header records. */
    Object recompute(RunFolder folder);

    Page page(RunFolder folder);

    /** The outcome in a few words, for a list of runs. */
    String outcome(JsonNode result);

    /** That of the command that gave this result. */
    int exitStatus(JsonNode result);
}
