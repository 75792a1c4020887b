package dev.paceproof.cli.runs;

import dev.paceproof.cli.options.RunKind;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import java.util.List;

/** The kinds of run that this release knows. */
public record RunKinds(List<RunKind> kinds) {
    public RunKind of(RunFolder folder) {
        String name = folder.header().kind();
        return kinds.stream()
                .filter(kind -> kind.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new InputException(folder.root() + " is a run of kind \"" + name
                        + "\", which this release does not know. Upgrade Paceproof."));
    }
}
