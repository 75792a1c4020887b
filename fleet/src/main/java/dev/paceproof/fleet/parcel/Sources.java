package dev.paceproof.fleet.parcel;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.engine.source.Commit;
import dev.paceproof.evidence.spec.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Carries commits in a parcel, since a worker has no way to the sender's repository. */
record Sources(Home home, Path parcel) {
    private Path pack(String commit) throws IOException {
        if (!commit.matches("[0-9a-f]{40}")) {
            throw new IOException("its source is not pinned by a full hash");
        }
        return parcel.resolve(commit + ".pack");
    }

    /** Gives the source by its full hash, and with no path of this host. */
    Source attach(Source source) throws IOException, InterruptedException {
        Commit commit = Commit.of(source, home);
        if (!Files.exists(pack(commit.hash()))) {
            Files.write(pack(commit.hash()), commit.pack());
        }
        return new Source("", commit.hash());
    }

    /** A commit has one place on this host, whichever parcel brought it. */
    Source restore(Source attached) throws IOException, InterruptedException {
        Path pack = pack(attached.commit());
        Path repo = home.sources().resolve("sent/" + attached.commit());
        try (MachineLock _ = MachineLock.acquire(repo.resolveSibling(".lock"), _ -> {})) {
            if (!Files.exists(repo)) {
                Path draft = repo.resolveSibling(".draft");
                StateFiles.deleteTree(draft);
                Commit.unpack(Files.readAllBytes(pack), attached.commit(), draft, false);
                Files.move(draft, repo, StandardCopyOption.ATOMIC_MOVE);
            }
        }
        return new Source(repo.toString(), attached.commit());
    }
}
