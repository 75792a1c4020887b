package dev.paceproof.engine.source;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.BisectPlan;
import dev.paceproof.evidence.spec.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The commits between two revisions. */
public final class CommitRange {
    private CommitRange() {}

    /** By first parents, from the good one to the bad one. So a merge stands for all that it brought in. */
    public static List<String> between(String repository, String good, String bad)
            throws IOException, InterruptedException {
        if (!repository.startsWith("/")) {
            throw new InputException(
                    "--good and --bad need the repository's history. Clone it, and name that folder as source.repo.");
        }
        String from = Commit.resolve(new Source(repository, good));
        String to = Commit.resolve(new Source(repository, bad));
        Git git = new Git(Path.of(repository), Map.of());
        if (from.equals(to) || git.run("merge-base", "--is-ancestor", from, to).status() != 0) {
            throw new InputException("--good " + good + " is not an earlier commit of --bad " + bad
                    + ". Swap them, or give as --good their `git merge-base`.");
        }
        List<String> later = git.run("rev-list", "--first-parent", "--reverse", from + ".." + to)
                .required()
                .text()
                .lines()
                .toList();
        if (later.size() >= BisectPlan.MOST_VERSIONS) {
            throw new InputException("There are " + later.size() + " commits between them, past the limit of "
                    + BisectPlan.MOST_VERSIONS + ". Choose closer ends.");
        }
        return Stream.concat(Stream.of(from), later.stream()).toList();
    }
}
