package dev.paceproof.trial.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.identity.Fingerprints;
import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.SecretValues;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.Verification;
import dev.paceproof.evidence.spec.JobPlan;
import dev.paceproof.evidence.spec.Origin;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import dev.paceproof.evidence.spec.Source;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.evidence.spec.TryPlan;
import dev.paceproof.evidence.spec.Workload;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.evidence.trial.TrialFiles;
import dev.paceproof.judge.result.TryResult;
import dev.paceproof.judge.rules.RuleSets;
import dev.paceproof.judge.search.TryRule;
import dev.paceproof.trial.planners.BlockPlanners;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a ledger's next run from what the user has given now. The ledger must be locked.
 *
 * @param given the file's baseline and the change, with their secrets
 */
public record NextAttempt(Ledger ledger, TrialSpec given, Home home, InstantSource clock, Consumer<String> say) {
    /** A shared host is another one by then. */
    private static final Duration MEMORY_LASTS = Duration.ofHours(6);

    /** A run that is ready to start. Nothing of it is in the ledger until {@link #record} is called. */
    public record Prepared(TrialSpec spec, Ledger.Terms terms, Ledger.Entry entry, byte[] diff) {}

    public Prepared attempt(String note, boolean here) throws IOException, InterruptedException {
        Side changed = given.side(Side.CANDIDATE);
        Optional<Origin> edited = changed.origin();
        Optional<String> tree = edited.isEmpty()
                ? Optional.empty()
                : Optional.of(ledger.snapshots()
                        .treeOf(
                                Path.of(edited.get().source().repo()),
                                Stream.concat(
                                                changed.weights().stream().map(Path::of),
                                                Stream.of(ledger.folder(), home.root()))
                                        .toList()));
        Ledger.Terms terms = terms(tree);
        List<Ledger.Entry> entries = ledger.entries();
        int number = entries.size() + 1;
        String subject = Secrets.maskText(note.isBlank() ? "attempt " + number : note);
        Side candidate =
                tree.isEmpty() ? changed : at(changed, ledger.snapshots().commit(tree.get(), subject));
        Optional<Ledger.Entry> promoted =
                ledger.promotions().reversed().stream().findFirst();
        Side best = best(terms, promoted);
        int parent = promoted.map(Ledger.Entry::number).orElse(0);
        String change = change(candidate);
        Integer repeatOf = change.equals(promoted.map(Ledger.Entry::change).orElse(terms.change()))
                ? Integer.valueOf(parent)
                : entries.reversed().stream()
                        .filter(earlier -> earlier.change().equals(change)
                                && ledger.result(earlier).isPresent())
                        .map(Ledger.Entry::number)
                        .findFirst()
                        .or(() -> Optional.of(0).filter(_ -> change.equals(terms.change())))
                        .orElse(null);
        List<TryResult> siblings = entries.stream()
                .filter(entry -> entry.parent() == parent)
                .flatMap(entry -> ledger.result(entry).stream())
                .toList();
        TryPlan plan = new TryPlan(
                number,
                Secrets.maskText(note),
                new TryPlan.Best(
                        parent,
                        promoted.map(Ledger.Entry::note).orElse("the original"),
                        Secrets.mask(best).commandLine(),
                        commitOf(best)),
                candidate,
                parent == 0 ? null : restored(terms.spec().sides().getFirst()).named(TryPlan.ORIGINAL),
                repeatOf,
                terms.screenSeed(),
                (int) siblings.stream().filter(result -> result.proof() != null).count(),
                here ? memory(entries, parent, repeatOf != null && repeatOf != parent) : null);
        return new Prepared(
                spec(terms, List.of(best), plan, here),
                terms,
                entry(number, false, plan.note(), parent, change),
                diff(best, candidate));
    }

    /** A whole comparison of the best with the original. */
    public Prepared total(boolean here) throws IOException, InterruptedException {
        Ledger.Entry promoted = ledger.promotions().reversed().stream()
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "Nothing has been promoted in " + ledger.folder() + ", so there is no total gain to measure."));
        Ledger.Terms terms = terms(Optional.empty());
        List<Side> sides = List.of(
                best(terms, Optional.empty()),
                best(terms, Optional.of(promoted)).named(Side.CANDIDATE));
        return new Prepared(
                spec(terms, sides, JobPlan.COMPARE, here),
                terms,
                entry(ledger.entries().size() + 1, true, "the best against the original", promoted.number(), ""),
                new byte[0]);
    }

    private Ledger.Entry entry(int number, boolean total, String note, int parent, String change) {
        Function<String, String> name = ending ->
                ledger.folder().relativize(ledger.file(number, ending)).toString();
        // A kill just after a run's folder was made leaves one that no entry names.
        String run = Stream.iterate("", ending -> ending + "+")
                .filter(ending -> !Files.exists(ledger.file(number, ending)))
                .findFirst()
                .map(name)
                .orElseThrow();
        return new Ledger.Entry(number, total, note, parent, change, run, total ? null : name.apply(".diff"));
    }

    /** The first attempt freezes the terms. */
    public void record(Prepared prepared, RunFolder run) {
        Ledger.Entry entry = prepared.entry();
        try {
            if (ledger.terms().isEmpty()) {
                ledger.freeze(prepared.terms());
            }
            if (entry.diff() != null) {
                StateFiles.replace(
                        ledger.folder().resolve(entry.diff()),
                        Secrets.of(given).scrub(new String(prepared.diff(), UTF_8)));
            }
            ledger.add(new Ledger.Entry(
                    entry.number(),
                    entry.total(),
                    entry.note(),
                    entry.parent(),
                    entry.change(),
                    (run.root().startsWith(ledger.folder()) ? ledger.folder().relativize(run.root()) : run.root())
                            .toString(),
                    entry.diff()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Ledger.Terms terms(Optional<String> workingTree) throws IOException, InterruptedException {
        Optional<Ledger.Terms> frozen = ledger.terms();
        if (frozen.isPresent()) {
            TrialSpec then = frozen.get().spec();
            TrialSpec now = Secrets.mask(given, null);
            String differing = Stream.of(
                            now.workload().equals(then.workload()) ? "" : "workload",
                            now.policy().equals(then.policy()) ? "" : "policy",
                            now.checks().sameSize(then.checks()) ? "" : "checks")
                    .filter(part -> !part.isEmpty())
                    .collect(joining(", "));
            if (!differing.isEmpty()) {
                say.accept(
                        "warning: The ledger froze its terms at the first attempt, and those hold. What you gave differs in: "
                                + differing + ". To change them, name a new --ledger.");
            }
            return frozen.get();
        }
        Side baseline = given.side(Side.BASELINE);
        Side original = baseline.origin().isEmpty()
                ? baseline
                : at(
                        baseline,
                        ledger.snapshots()
                                .copyOf(baseline.origin().orElseThrow().source(), home, workingTree));
        return Ledger.newTerms(
                RuleSets.RELEASED.latest().version(),
                clock.instant(),
                Secrets.mask(given.withSides(List.of(original)), null),
                change(original));
    }

    private Side at(Side side, String commit) {
        return side.from(side.origin()
                .orElseThrow()
                .from(new Source(ledger.snapshots().store().toString(), commit)));
    }

    private static @Nullable String commitOf(Side side) {
        return side.origin().map(origin -> origin.source().commit()).orElse(null);
    }

    /** With its secrets, and with its commit where the ledger now lies. */
    private Side restored(Side masked) {
        Side side = SecretValues.restore(masked, given.sides());
        return side.origin().isEmpty()
                ? side
                : at(side, side.origin().orElseThrow().source().commit());
    }

    private Side best(Ledger.Terms terms, Optional<Ledger.Entry> promoted) {
        Optional<RunFolder> run = promoted.map(ledger::run);
        run.ifPresent(folder -> {
            Verification found = Verification.of(
                    folder,
                    intact -> BlockPlanners.of(new TrialFiles(intact).read(), RuleSets.RELEASED)
                            .result()
                            .asRecord());
            if (!found.passed()) {
                throw new InputException(
                        "The evidence that made " + folder.root() + " the best could not be confirmed: "
                                + found.problems().getFirst());
            }
        });
        Side side = restored(run.map(folder -> folder.read(RunFolder.SPEC, TrialSpec.class)
                                .plan(TryPlan.class)
                                .candidate())
                        .orElse(terms.spec().sides().getFirst()))
                .named(Side.BASELINE);
        if (side.source() instanceof SideSource.Command) {
            run.map(folder -> new TrialFiles(folder).addedSides().getFirst().fingerprint())
                    .or(() -> ledger.entries().stream()
                            .filter(entry -> ledger.result(entry).isPresent())
                            .findFirst()
                            .map(first -> new TrialFiles(ledger.run(first))
                                    .identity()
                                    .sides()
                                    .get(Side.BASELINE)))
                    .ifPresent(then -> requireUnchanged(side, then));
        }
        return side;
    }

    /** A command's files are not kept, so the best can be lost to a rebuild in place. */
    private void requireUnchanged(Side best, Fingerprint then) {
        Map<String, String> now = new Fingerprints(home).of(best).files();
        then.files().entrySet().stream()
                .filter(file ->
                        now.containsKey(file.getKey()) && !file.getValue().equals(now.get(file.getKey())))
                .findFirst()
                .ifPresent(file -> {
                    throw new InputException("The best so far is no longer what was measured: its " + file.getKey()
                            + " has changed. Put it back, and give each change a path of its own."
                            + " To edit in place, add source: {repo: .} to the file, and name a new --ledger.");
                });
    }

    /** The same for two attempts that run the same files in the same way. */
    private String change(Side side) throws IOException, InterruptedException {
        Side masked = Secrets.mask(side).named("");
        return Sha256.of(
                side.origin().isPresent()
                        ? Json.pretty(at(masked, ledger.snapshots().tree(requireNonNull(commitOf(side)))))
                                .replace(ledger.folder().toString(), "")
                        : masked.commandLine()
                                + new Fingerprints(home).of(side).files().values());
    }

    private TryPlan.@Nullable Memory memory(List<Ledger.Entry> entries, int parent, boolean repeat) {
        for (Ledger.Entry entry : entries.reversed()) {
            TryPlan.Memory last = ledger.result(entry)
                    .filter(_ -> entry.parent() == parent)
                    .map(TryResult::memory)
                    .orElse(null);
            if (last != null) {
                RunFolder run = ledger.run(entry);
                Instant launched = new TrialFiles(run)
                        .readAttempt(last.block(), last.attempt(), List.of(given.side(Side.BASELINE)))
                        .launches()
                        .getFirst()
                        .record()
                        .startedAt();
                boolean stale = last.attemptsSince() >= TryRule.ATTEMPTS_BETWEEN_CHECKS - 1
                        || launched.plus(MEMORY_LASTS).isBefore(clock.instant());
                return new TryPlan.Memory(
                        run.root().toString(),
                        last.block(),
                        last.attempt(),
                        last.figures(),
                        last.attemptsSince(),
                        last.doubted() || stale || repeat);
            }
        }
        return null;
    }

    /** On this host it is the user's own code. A worker confines it like any other. */
    private TrialSpec spec(Ledger.Terms terms, List<Side> sides, JobPlan plan, boolean here) {
        TrialSpec frozen = terms.spec();
        Workload workload = frozen.workload();
        if (Json.pretty(workload).contains(Secrets.MASK)) {
            if (!Secrets.mask(given.workload()).request().equals(workload.request())) {
                throw new InputException(
                        "The ledger's requests carry a secret, which is never stored. Give the same headers and key as at its first attempt.");
            }
            workload = new Workload(
                    workload.model(),
                    workload.prompts(),
                    workload.traffic(),
                    given.workload().request(),
                    workload.warmup(),
                    workload.timeoutMs());
        }
        return new TrialSpec(frozen.name(), given.seed(), sides, workload, frozen.policy(), frozen.checks(), plan)
                .withEachSide(side -> side.trusted(here));
    }

    private byte[] diff(Side best, Side candidate) throws IOException, InterruptedException {
        String before = Secrets.mask(best).commandLine();
        String after = Secrets.mask(candidate).commandLine();
        String commands = before.equals(after) ? "" : "Command before: " + before + "\nCommand after:  " + after + "\n";
        String from = commitOf(best);
        String to = commitOf(candidate);
        return (commands
                        + (from == null || to == null
                                ? ""
                                : new String(ledger.snapshots().diff(from, to), UTF_8)))
                .getBytes(UTF_8);
    }
}
