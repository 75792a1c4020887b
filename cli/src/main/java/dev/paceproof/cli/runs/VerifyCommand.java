package dev.paceproof.cli.runs;

import dev.paceproof.campaign.signing.RunSignature;
import dev.paceproof.cli.client.ServerAddress;
import dev.paceproof.cli.options.Context;
import dev.paceproof.cli.options.RunKind;
import dev.paceproof.engine.identity.Fingerprints;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.run.Verification;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.RoundResult;
import dev.paceproof.judge.result.RunResult;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.read.CampaignReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Checks a run's hashes and recomputes its result. Exits 0 when both hold, else 3.",
        footer = "%nExample:%n  paceproof verify ./evidence")
public final class VerifyCommand implements Callable<Integer> {
    private record Result(
            int format,
            String kind,
            String runDir,
            boolean passed,
            @Nullable String verdict,
            List<String> problems,
            @Nullable String digest,
            @Nullable String signedBy) {}

    private final Context context;

    @Parameters(
            paramLabel = "DIR",
            description =
                    "The run's folder or id, a round's downloaded ZIP file, or a receipt or reward weights as JSON.")
    private Path run;

    @Option(
            names = "--digest",
            paramLabel = "SHA256",
            description = "Also require the digest that was published with the result.")
    private @Nullable String digest;

    @Option(
            names = "--artifact",
            paramLabel = "PATH|DIGEST",
            description = "Also require that a qualification measured this file, folder or image digest.")
    private @Nullable String artifact;

    @Option(
            names = "--key",
            paramLabel = "KEY",
            description = "Also require that this public key signed it. A server shows its own at /health.")
    private @Nullable String key;

    @Option(names = "--json", description = "Print the outcome as JSON.")
    private boolean json;

    @Mixin
    private ServerAddress server;

    public VerifyCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (Files.isRegularFile(run) && !StoredRun.isArchive(run)) {
            return verifyStatement();
        }
        if (server.given()) {
            throw new InputException(
                    "--server is for a receipt or reward weights. A run's evidence stands alone, so leave it out.");
        }
        return StoredRun.with(context, run, this::verify);
    }

    private int verifyStatement() throws InterruptedException {
        if (digest != null || artifact != null) {
            throw new InputException("--digest and --artifact are for a run's evidence. Leave them out.");
        }
        SignedStatement found = SignedStatement.check(
                run, Optional.of(server).filter(ServerAddress::given).map(address -> address.client(context, false)));
        List<String> problems = new ArrayList<>(found.problems());
        if (key != null && !CampaignReader.publicKey(Value.ofFlag("--key", key)).equals(found.signedBy())) {
            problems.add("It was signed by " + found.signedBy() + ", not by the key given.");
        }
        boolean passed = problems.isEmpty();
        context.show(
                json,
                new Result(
                        RunHeader.FORMAT,
                        "verify",
                        run.toAbsolutePath().toString(),
                        passed,
                        null,
                        problems,
                        null,
                        found.signedBy()),
                () -> new Page(
                        "verify",
                        passed ? "verified" : "not verified",
                        passed ? Page.Tone.GOOD : Page.Tone.BAD,
                        passed
                                ? found.claim() + " It is signed by " + found.signedBy() + "."
                                : run + " cannot be trusted.",
                        List.of(new Part.Notes("problem", Page.Tone.BAD, problems)),
                        List.of()));
        return passed ? 0 : 3;
    }

    /** Of intact evidence. */
    private static Optional<String> wrongMix(RunFolder folder) {
        return RunKind.recorded(folder) instanceof RoundResult round
                        && round.mix() != null
                        && round.mix().seed(round.salt()) != folder.header().seed()
                ? Optional.of(
                        "The round's prompts were not drawn from its committed seed mixed with the public entropy that it names.")
                : Optional.empty();
    }

    private int verify(RunFolder folder) {
        String place = (Files.isRegularFile(run) ? run.toAbsolutePath() : folder.root()).toString();
        Verification found =
                Verification.of(folder, intact -> RunKind.judge(intact).result().asRecord());
        List<String> problems = new ArrayList<>(found.problems());
        if (digest != null && !digest.strip().equalsIgnoreCase(found.digest())) {
            problems.add("The evidence has the digest " + found.digest() + ", not the one given."
                    + (problems.isEmpty() && folder.seals().wasDigest(digest.strip())
                            ? " It had that one before it was continued."
                            : ""));
        }
        if (artifact != null && problems.isEmpty()) {
            otherArtifact(folder, artifact).ifPresent(problems::add);
        }
        if (problems.isEmpty()) {
            wrongMix(folder).ifPresent(problems::add);
        }
        String signer = signer(folder, problems);
        boolean passed = problems.isEmpty();
        Optional<RunResult> recorded = passed ? Optional.of(RunKind.recorded(folder)) : Optional.empty();
        context.show(
                json,
                new Result(
                        RunHeader.FORMAT,
                        "verify",
                        place,
                        passed,
                        recorded.flatMap(RunResult::overallVerdict)
                                .map(Json::word)
                                .orElse(null),
                        problems,
                        found.digest(),
                        signer),
                () -> new Page(
                        "verify",
                        passed ? "verified" : "not verified",
                        passed ? Page.Tone.GOOD : Page.Tone.BAD,
                        passed
                                ? "Every file is as it was sealed, and gives the recorded result: "
                                        + recorded.orElseThrow().brief() + "."
                                : "The evidence in " + place + " cannot be trusted.",
                        List.of(
                                passed
                                        ? new Part.Paragraph("Digest: " + found.digest()
                                                + (signer == null ? "" : "; signed by " + signer))
                                        : new Part.Notes("problem", Page.Tone.BAD, problems)),
                        List.of()));
        return passed ? 0 : 3;
    }

    private Optional<String> otherArtifact(RunFolder folder, String given) {
        if (!(RunKind.recorded(folder) instanceof QualificationResult result)) {
            throw new InputException(
                    "--artifact needs a qualification, and this run is of another kind. Leave it out.");
        }
        String measured = result.artifactSha256();
        Matcher pinned =
                Pattern.compile("(?:(?:.*@)?sha256:)?(\\p{XDigit}{64})").matcher(given.strip());
        try {
            String hash = pinned.matches() ? pinned.group(1) : new Fingerprints(context.home()).hash(Path.of(given));
            return hash.equalsIgnoreCase(measured)
                    ? Optional.empty()
                    : Optional.of(given + " is not the artifact that was measured: its hash is " + hash + ", not "
                            + measured + ".");
        } catch (IOException e) {
            throw new InputException(
                    "--artifact " + given + " cannot be read. Name a file, a folder or a sha256: digest.", e);
        }
    }

    /** Null unless a signature holds. A round must have one. */
    private @Nullable String signer(RunFolder folder, List<String> problems) {
        String wanted = key == null ? null : CampaignReader.publicKey(Value.ofFlag("--key", key));
        if (!problems.isEmpty()) {
            return null;
        }
        Optional<RunSignature> signature = RunSignature.of(folder);
        String signer = signature
                .filter(each -> each.covers(folder))
                .map(RunSignature::publicKey)
                .orElse(null);
        if (signer == null
                && (signature.isPresent()
                        || wanted != null
                        || folder.header().kind().equals(Job.ROUND.kind()))) {
            problems.add("Its signature is missing, or is not on this evidence.");
        } else if (wanted != null && !wanted.equals(signer)) {
            problems.add("It was signed by " + signer + ", not by the key given.");
        }
        return signer;
    }
}
