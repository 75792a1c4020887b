package dev.paceproof.cli;

import dev.paceproof.evidence.run.Archives;
import java.io.IOException;
import java.nio.file.Path;

/** What each release wrote. These archives are never made again: a later release must read them as they are. */
public final class Golden {
    private Golden() {}

    public static void unpack(String archive, Path folder) throws IOException {
        Archives.unpack(Golden.class.getResourceAsStream("/golden/" + archive + ".zip"), folder);
    }
}
