package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.Traits;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.Policy;
import dev.paceproof.evidence.spec.TrialSpec;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the judge may know.
 *
 * @param spec under the budget of the last continuation
 * @param attempts without what the continuations have set aside
 * @param ending null while the run is unfinished
 */
public record TrialEvidence(
        String runDir,
        RunHeader header,
        TrialSpec spec,
        TrialIdentity identity,
        List<Attempt> attempts,
        @Nullable Ending ending,
        List<Continuation> continuations) {

    /** Of a run that was never continued. */
    public TrialEvidence(
            String runDir,
            RunHeader header,
            TrialSpec spec,
            TrialIdentity identity,
            List<Attempt> attempts,
            @Nullable Ending ending) {
        this(runDir, header, spec, identity, attempts, ending, List.of());
    }

    public TrialEvidence with(Attempt attempt) {
        return new TrialEvidence(
                runDir,
                header,
                spec,
                identity,
                Stream.concat(attempts.stream(), Stream.of(attempt)).toList(),
                ending,
                continuations);
    }

    /** With null, as it was just before its end. */
    public TrialEvidence endedBy(@Nullable Ending end) {
        return new TrialEvidence(runDir, header, spec, identity, attempts, end, continuations);
    }

    public TrialEvidence under(Policy policy) {
        return new TrialEvidence(runDir, header, spec.with(policy), identity, attempts, ending, continuations);
    }

    /** The run as it stands once it has been reopened. */
    public TrialEvidence continuedBy(Continuation next) {
        return new TrialEvidence(
                runDir,
                header,
                next.after().appliedTo(spec),
                identity,
                SetAside.apply(next.setAside(), attempts),
                null,
                Stream.concat(continuations.stream(), Stream.of(next)).toList());
    }

    /** Whether the run began as a first look, whatever it has become since. */
    public boolean beganQuick() {
        return continuations.isEmpty()
                ? spec.policy().quick()
                : continuations.getFirst().before().quick();
    }

    /** The number of the last block that closed; 0 for none. */
    public int lastBlock() {
        return attempts.stream()
                .filter(Attempt::closed)
                .mapToInt(Attempt::block)
                .max()
                .orElse(0);
    }

    /** The run's working time, as far as it is recorded. */
    public long elapsedMs() {
        return ending != null
                ? ending.elapsedMs()
                : LongStream.concat(
                                closedBlocks().stream().mapToLong(BlockRecord::elapsedMs),
                                continuations.stream().mapToLong(Continuation::elapsedMs))
                        .max()
                        .orElse(0);
    }

    /** Every launch of a side, those of attempts that were cut short included. */
    public List<Launch> launches(String side) {
        return attempts.stream()
                .flatMap(attempt -> attempt.launch(side).stream())
                .toList();
    }

    public List<BlockRecord> closedBlocks() {
        return attempts.stream().map(Attempt::closing).filter(Objects::nonNull).toList();
    }

    /** Nothing until a launch of that side has been probed. */
    public Optional<Capabilities> engine(String side) {
        return launches(side).stream()
                .flatMap(launch -> Stream.ofNullable(launch.record().capabilities()))
                .findFirst();
    }

    /** That of the side's first launch which has one. */
    public Optional<Survey> survey(String side) {
        return launches(side).stream()
                .flatMap(launch -> Stream.ofNullable(launch.record().survey()))
                .findFirst();
    }

    public Optional<Traits> traits(String side) {
        return engine(side).map(Capabilities::traits);
    }

    /** The orders of the paired blocks that closed. */
    public List<List<String>> pairedOrders() {
        return closedBlocks().stream()
                .filter(BlockRecord::paired)
                .map(BlockRecord::order)
                .toList();
    }

    /** The attempts that closed and were not set aside, of the blocks with one purpose. */
    public List<Attempt> closed(Purpose purpose) {
        return attempts.stream()
                .filter(attempt -> attempt.closed()
                        && !attempt.setAside()
                        && attempt.launches().stream().anyMatch(launch -> launch.isFor(purpose)))
                .toList();
    }

    /** Every start, whatever became of it. */
    public int launchCount() {
        return attempts.stream()
                .mapToInt(
                        attempt -> attempt.launches().size() + attempt.flakes().size() + attempt.unrecordedStarts())
                .sum();
    }

    /** Whether the run ended while its judge still asked for more. */
    public boolean outOfTime() {
        return ending != null
                && (ending.reason() == Ending.Reason.TIME_BUDGET || ending.reason() == Ending.Reason.EVIDENCE_ENDED);
    }

    public boolean simulated() {
        return spec.sides().stream()
                .anyMatch(side ->
                        engine(side.name()).filter(Capabilities::simulated).isPresent());
    }

    public TrialEvidence with(AddedSide added) {
        return new TrialEvidence(
                runDir,
                header,
                spec.withSides(Stream.concat(spec.sides().stream(), Stream.of(added.side()))
                        .toList()),
                identity.with(added),
                attempts,
                ending,
                continuations);
    }

    /** As if it had this spec, and only these attempts. */
    public TrialEvidence narrowedTo(TrialSpec part, List<Attempt> kept) {
        return new TrialEvidence(runDir, header, part, identity, kept, ending, continuations);
    }
}
