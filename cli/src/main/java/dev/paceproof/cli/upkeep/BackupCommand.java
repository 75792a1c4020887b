package dev.paceproof.cli.upkeep;

import dev.paceproof.campaign.work.Backup;
import dev.paceproof.cli.client.Results;
import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = {
            "Copies a server's database, blobs, images, signing key and token into a new folder. The server may be running.",
            "To restore, set PACEPROOF_HOME to that folder, or to a copy of it, and run `paceproof serve`."
        },
        footer = "%nExample:%n  paceproof backup /backups/contest-monday")
public final class BackupCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "DIR", description = "A new folder. It will hold secrets, and only you can read it.")
    private Path folder;

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    public BackupCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        Backup made;
        try {
            made = Backup.write(context.home(), folder);
        } catch (IOException e) {
            throw new InputException(
                    "No backup was made in " + folder + ": " + e + ". Name a writable place with enough room.", e);
        }
        if (!made.database()) {
            context.say(
                    "warning: This server keeps its database elsewhere, so the backup has none. Back that up with pg_dump, and then the bucket and the registry.");
        }
        new Results(context, json, "backup")
                .say(
                        made,
                        "Copied the signing key, the token, " + (made.database() ? "the database, " : "")
                                + (made.images() ? "the built images, " : "") + "and "
                                + Format.counted(made.blobs(), "blob") + " to " + made.folder() + ".");
        return 0;
    }
}
