package dev.paceproof.judge.qualification;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.identity.Fingerprint;
import dev.paceproof.evidence.identity.Host;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.Capabilities;
import dev.paceproof.evidence.requests.PhaseRecord;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.spec.Job;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.suite.Suite;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.CommandOutcome;
import dev.paceproof.evidence.trial.Observation;
import dev.paceproof.evidence.trial.Phase;
import dev.paceproof.evidence.trial.TrialEvidence;
import dev.paceproof.judge.compare.Differences;
import dev.paceproof.judge.compare.Sentences;
import dev.paceproof.judge.repeats.RunWarnings;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.qualification.Artifact;
import dev.paceproof.judge.result.qualification.Headline;
import dev.paceproof.judge.result.qualification.ResourceSection;
import dev.paceproof.judge.result.qualification.StartupSection;
import dev.paceproof.judge.resume.ResumeAdvice;
import dev.paceproof.judge.resume.Standing;
import dev.paceproof.judge.rules.Procedure;
import dev.paceproof.judge.verdict.DisturbedBlock;
import dev.paceproof.judge.verdict.Finding;
import dev.paceproof.judge.verdict.SideFailure;
import dev.paceproof.judge.verdict.TimeSpent;
import dev.paceproof.judge.verdict.Verdict;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Gathers a qualification's sections into its result. */
final class QualificationWriter {
    private final QualificationJudgement judgement;
    private final TrialEvidence evidence;
    private final QualificationJudgement.Conclusion conclusion;
    private final Map<String, StartupSection.Start> starts;
    private final ResourceSection resources;

    QualificationWriter(QualificationJudgement judgement) {
        this.judgement = judgement;
        evidence = judgement.evidence;
        conclusion = judgement.conclusion();
        starts = StartupFigures.launches(evidence);
        resources = ResourceFigures.of(evidence);
    }

    QualificationResult write() {
        Map<String, Headline> references = new LinkedHashMap<>();
        judgement.references.forEach(speeds -> references.put(speeds.reference(), Headlines.of(speeds)));
        Host host = evidence.header().host();
        Image shipped = evidence.spec().sides().getLast().image().orElse(null);
        return new QualificationResult(
                evidence.header().format(),
                Job.QUALIFY.kind(),
                evidence.runDir(),
                evidence.spec().name(),
                passed(),
                conclusion.verdict(),
                (evidence.simulated() ? "Simulated: " : "") + summary(),
                Finding.sentences(conclusion.reasons()),
                Finding.codes(conclusion.reasons()),
                judgement.held.untested(),
                judgement.held.damage(),
                judgement.againstBest().efficiency(),
                RunWarnings.before(warnings(), evidence, judgement.rules),
                passed() ? judgement.held.limits() : List.of(),
                evidence.simulated(),
                evidence.ending() != null,
                LocalDate.ofInstant(evidence.header().createdAt(), ZoneOffset.UTC)
                        .toString(),
                declared("model")
                        .or(() -> evidence.engine(Side.CANDIDATE).map(Capabilities::model))
                        .orElse(null),
                declared("revision").or(() -> declared("model_revision")).orElse(null),
                declared("compiler_revision").orElse(null),
                judgement.plan.metadata(),
                judgement.measured.sha256(),
                judgement.measured,
                shipped == null ? null : shipped.digest(),
                new QualificationResult.Machine(host.os(), host.cpu(), host.cores(), host.memoryBytes(), host.gpus()),
                builds(),
                evidence.spec().baselineName(),
                evidence.spec().policy().primaryMetric(),
                judgement.headline(),
                references,
                Costs.allOf(judgement.best),
                judgement.targets,
                judgement.held.gates(),
                starts,
                StartupFigures.classes(evidence),
                resources,
                ChatFigures.of(evidence, judgement.references, judgement.best),
                ThroughputFigures.of(evidence, judgement.best),
                SuiteTotals.of(evidence, judgement.rules, Suite.Kind.QUALITY),
                SuiteTotals.of(evidence, judgement.rules, Suite.Kind.PROTOCOL),
                Lifecycle.allOf(evidence),
                judgement.smoke.map(SmokeJudgement::result).orElse(null),
                Differences.of(judgement.best.judgement().evidence()),
                evidence.spec().sides().stream()
                        .flatMap(side -> SideFailure.allOf(evidence, side.name()).stream())
                        .toList(),
                DisturbedBlock.allOf(evidence),
                evidence.launchCount(),
                evidence.continuations(),
                new ResumeAdvice(evidence, judgement.rules)
                        .inResult(Standing.of(conclusion.verdict(), OptionalInt.empty())),
                TimeSpent.of(evidence, judgement.rules.asks(Procedure.TIME_BY_PHASE)),
                evidence.header().seed(),
                judgement.rules.version());
    }

    private boolean passed() {
        return conclusion.verdict().exitStatus() == 0;
    }

    private Optional<String> declared(String key) {
        return Optional.ofNullable(judgement.plan.metadata().get(key))
                .filter(value -> value.isValueNode() && !value.isNull())
                .map(JsonNode::asString);
    }

    private Map<String, QualificationResult.Build> builds() {
        Map<String, QualificationResult.Build> builds = new LinkedHashMap<>();
        for (Side side : evidence.spec().sides()) {
            Fingerprint fingerprint = requireNonNull(evidence.identity().sides().get(side.name()));
            builds.put(
                    side.name(),
                    new QualificationResult.Build(
                            side.commandLine(),
                            fingerprint.key(),
                            Artifact.of(side, fingerprint.files()),
                            evidence.engine(side.name()).orElse(null)));
        }
        return builds;
    }

    private String summary() {
        if (!passed()) {
            String lead = switch (conclusion.verdict()) {
                case INVALID -> "The qualification cannot be trusted: ";
                case INCONCLUSIVE -> "The qualification is undecided: ";
                default -> "The build does not qualify: ";
            };
            return lead + Sentences.asClause(conclusion.reasons().getFirst().sentence());
        }
        Headline headline = judgement.headline();
        double score = requireNonNull(headline.score());
        String against = (judgement.references.size() > 1
                ? "the best reference, " + headline.reference()
                : "the reference " + headline.reference());
        String speed = conclusion.verdict() == Verdict.FASTER
                ? "takes " + Format.percent(score) + " less "
                        + evidence.spec().policy().primaryMetric().resource() + " than " + against + ", which is "
                        + Format.times(requireNonNull(headline.speedup())) + " "
                        + evidence.spec().policy().primaryMetric().merit()
                : "is not slower by more than "
                        + Format.percent(evidence.spec().policy().tolerance()) + " than " + against;
        List<String> provisos = new ArrayList<>(judgement.held.provisos());
        Stream.of(Suite.Kind.PROTOCOL, Suite.Kind.QUALITY)
                .filter(kind -> evidence.spec().checks().suites().stream().noneMatch(suite -> suite.kind() == kind))
                .forEach(kind -> provisos.add(Json.word(kind) + " was skipped"));
        return "The build qualifies: it is correct, "
                + (judgement.targets.isEmpty()
                        ? ""
                        : "meets " + Format.counted(judgement.targets.size(), "target") + ", ")
                + "and " + speed + Sentences.inBrackets(provisos) + "." + judgement.held.scope()
                + judgement.otherArtifact().map(note -> " " + note).orElse("");
    }

    private List<String> warnings() {
        Set<String> warnings = new LinkedHashSet<>();
        judgement.otherArtifact().ifPresent(warnings::add);
        judgement
                .best
                .judgement()
                .warnings()
                .forEach(warning -> warnings.add(QualificationJudgement.naming(judgement.best.reference(), warning)));
        List<StartupSection.Start> astray = starts.values().stream()
                .filter(start -> start.filesystemPreparation() != null
                        && start.state().weights() != start.asked().weights())
                .toList();
        if (!astray.isEmpty()) {
            warnings.add(
                    "In " + Format.counted(astray.size(), "launch")
                            + " the weights' pages were not as asked, and each is classed by what was found. "
                            + requireNonNullElse(
                                    requireNonNull(astray.getFirst().filesystemPreparation())
                                            .trouble(),
                                    "Pages stay while another process maps the file, or on a file system in memory; and they leave when memory is short."));
        }
        resources.launches().values().stream()
                .flatMap(use -> Stream.ofNullable(use.log().deviceUsersBefore()))
                .flatMap(List::stream)
                .findFirst()
                .ifPresent(user -> warnings.add("Another process held a GPU before a launch: " + user.name() + "."));
        for (Labelled each : Labelled.allOf(evidence)) {
            each.seen()
                    .map(Observation::collect)
                    .map(CommandOutcome::problem)
                    .ifPresent(problem -> warnings.add("The collect command " + problem + " on "
                            + each.launch().side() + "."));
            PhaseRecord grid = each.launch().record().phases().get(Phase.THROUGHPUT);
            if (grid != null && grid.client().saturated()) {
                warnings.add("The load client was saturated in the throughput grid of "
                        + each.launch().side() + ", so it may have set the pace there.");
            }
        }
        return List.copyOf(warnings);
    }
}
