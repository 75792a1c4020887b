package dev.paceproof.cli.contest;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.api.signing.SigningKey;
import dev.paceproof.cli.client.Results;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Ss58;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "keygen",
        description = "Makes the Ed25519 key that signs your submissions, and prints its public half.",
        footer = "%nExample:%n  paceproof keygen")
public final class KeygenCommand implements Callable<Integer> {
    private record Made(String publicKey, String file, String address) {}

    private final Context context;

    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description = "Where to keep it. Default: key.json in the state folder. A key that is there is only shown.")
    private @Nullable Path file;

    @Option(names = "--json", description = "Print the public key as JSON.")
    private boolean json;

    public KeygenCommand(Context context) {
        this.context = context;
    }

    static Path usualFile(Home home) {
        return home.root().resolve("key.json");
    }

    @Override
    public Integer call() {
        Path place = requireNonNullElse(file, usualFile(context.home())).toAbsolutePath();
        boolean kept = Files.exists(place);
        if (!kept) {
            try {
                StateFiles.writeSecret(place, SigningKey.generate().fileText());
            } catch (IOException e) {
                throw new InputException("Cannot write " + place + ". Name a writable place.", e);
            }
        }
        String key = SigningKey.read(place).publicKey();
        context.say((kept ? "There is a key in " : "Made a key in ") + place
                + ". Keep that file private, and give the operator its public half. As an SS58 address, that is "
                + Ss58.address(key) + ".");
        new Results(context, json, "keygen").say(new Made(key, place.toString(), Ss58.address(key)), key);
        return 0;
    }
}
