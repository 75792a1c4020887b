package dev.paceproof.report.qualification;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.judge.result.QualificationResult;
import dev.paceproof.judge.result.qualification.FinalSmoke;
import dev.paceproof.judge.result.qualification.SuiteSection;
import dev.paceproof.report.gates.GateParts;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.report.trial.TrialParts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a qualification shows of correctness: the suites, the gates, and the final smoke test. */
final class CheckParts {
    private CheckParts() {}

    static List<Part> of(QualificationResult result) {
        List<Part> parts = new ArrayList<>();
        parts.addAll(suite(
                "Quality",
                result.quality(),
                "the same text as " + result.fidelityReference(),
                section -> Objects.toString(section.exactFinalTextMatches(), Format.ABSENT)));
        parts.addAll(suite("Protocol", result.protocol(), "near the context limit", CheckParts::nearContext));
        parts.addAll(GateParts.list("Gates, with " + result.fidelityReference() + " as the baseline", result.gates()));
        parts.addAll(GateParts.details(result.gates()));
        FinalSmoke smoke = result.finalSmoke();
        if (smoke != null) {
            parts.addAll(GateParts.list("The final smoke test", smoke.gates()));
            parts.add(new Part.Paragraph(smoke.note()));
            if (!smoke.differences().isEmpty()) {
                parts.add(TrialParts.differences(smoke.differences(), "measured", "shipped"));
            }
            parts.add(new Part.Table(
                    List.of("lifecycle", "seconds", "answer"),
                    result.lifecycle().stream()
                            .map(step -> List.of(
                                    Json.word(step.phase()),
                                    Format.number(step.seconds()),
                                    step.content() == null ? "" : Format.quoted(step.content())))
                            .toList(),
                    false));
            Optional.ofNullable(smoke.command())
                    .map(command -> command.json() == null ? command.outputTail() : Json.pretty(command.json()))
                    .filter(said -> !said.isBlank())
                    .ifPresent(said -> parts.add(
                            new Part.Verbatim("What the smoke command said", Format.shortened(said.strip(), 2000))));
        }
        return parts;
    }

    private static List<Part> suite(
            String title,
            @Nullable Map<String, SuiteSection> sides,
            String lastColumn,
            Function<SuiteSection, String> last) {
        if (sides == null) {
            return List.of(
                    new Part.Heading(title),
                    new Part.Notes("not run", Page.Tone.WARNING, List.of("Nothing here speaks for it.")));
        }
        return List.of(
                new Part.Heading(title),
                new Part.Table(
                        List.of("side", "passed", "of", "not run", lastColumn),
                        sides.entrySet().stream()
                                .map(side -> List.of(
                                        side.getKey(),
                                        Integer.toString(side.getValue().passed()),
                                        Integer.toString(side.getValue().total()),
                                        Integer.toString(
                                                side.getValue().notRun().size()),
                                        last.apply(side.getValue())))
                                .toList(),
                        true));
    }

    private static String nearContext(SuiteSection section) {
        SuiteSection.NearContext near = section.nearContext();
        return near == null
                ? Format.ABSENT
                : TrialParts.words(near.status())
                        + (near.inputTokens() == null || near.contextTokens() == null
                                ? ""
                                : ", at " + near.inputTokens() + " of " + near.contextTokens() + " tokens");
    }
}
